#include "views/pages/layers/graph/NodePane.h"

#include "views/heatmap/TensorRecipe.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace tensorscope {
namespace {

/// A row's section, and its place in that.
constexpr int placeRole = Qt::UserRole;

} // namespace

NodePane::NodePane(ViewContext& context)
    : m_context(context)
    , m_rows(new QTreeWidget)
{
    m_rows->setAccessibleName(tr("Node"));
    m_rows->setColumnCount(2);
    m_rows->setHeaderHidden(true);
    m_rows->setRootIsDecorated(false);
    m_rows->setFrameShape(QFrame::NoFrame);
    m_rows->setTextElideMode(Qt::ElideMiddle);
    m_rows->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_rows->header()->setStretchLastSection(false);
    m_rows->setColumnWidth(1, 100);

    QPushButton* copy = pushButton(tr("Copy Name"), tr("The name that fetches this node's output (Ctrl+C)"),
                                   [this] { copyName(); });
    m_copyScript =
        pushButton(tr("Copy Python"), tr("A few lines that restore the model and save this node's value"),
                   [this] { copyScript(); });
    QLayout* heading = vbox({m_name, m_summary, Gap{4}, hbox({copy, m_copyScript, Gap{.stretch = 1}}, {}, 6)},
                            {8, 8, 8, 6}, 2);
    setLayout(vbox({heading, {hbox({Gap{5}, m_rows}), 1}, {m_picture, 1}}));
    m_picture->hide();
    hide();

    const auto follow = [this](const QTreeWidgetItem* item, bool opens) {
        const QVariant place = item->data(0, placeRole);
        if (!place.isValid())
            return;
        const NodeFacts::Row row = m_facts.sections[place.toPoint().x()].rows[place.toPoint().y()];
        if (row.node)
            emit walked(*row.node);
        else if (row.weight)
            opens ? openWeight(*row.weight) : showWeight(row.weight);
    };
    connect(m_rows, &QTreeWidget::itemClicked, this,
            [follow](QTreeWidgetItem* item) { follow(item, false); });
    connect(m_rows, &QTreeWidget::itemActivated, this,
            [follow](QTreeWidgetItem* item) { follow(item, true); });
    connect(m_picture, &HeatmapPane::zoomAsked, m_picture, &HeatmapPane::setZoom);
    connect(m_picture, &HeatmapPane::readout, this, context.showReadout);
}

void NodePane::display(std::function<NodeFacts(const Task&)> describe, bool showsWeight)
{
    m_factsJob.start(std::move(describe), [this, showsWeight](Result<NodeFacts> facts) {
        facts ? setFacts(std::move(*facts), showsWeight) : clear();
    });
}

void NodePane::clear()
{
    m_factsJob.cancel();
    setFacts({}, false);
    hide();
}

void NodePane::setFacts(NodeFacts facts, bool showsWeight)
{
    // The same node in another checkpoint keeps the weight that was picked.
    const bool keepsWeight =
        m_weight && facts.name == m_facts.name && facts.largestWeight == m_facts.largestWeight;
    m_facts = std::move(facts);
    m_name->setText(m_facts.name);
    m_summary->setText(m_facts.summary);
    m_copyScript->setVisible(!m_facts.script.isEmpty());
    m_rows->clear();
    for (int section = 0; section < std::ssize(m_facts.sections); ++section) {
        auto* heading = new QTreeWidgetItem(m_rows, {m_facts.sections[section].title});
        heading->setFirstColumnSpanned(true);
        heading->setFlags(Qt::ItemIsEnabled);
        heading->setFont(0, figureFont(12, QFont::DemiBold));
        for (int index = 0; index < std::ssize(m_facts.sections[section].rows); ++index) {
            const NodeFacts::Row& row = m_facts.sections[section].rows[index];
            auto* item = new QTreeWidgetItem(m_rows, {row.name, row.value.simplified()});
            item->setData(0, placeRole, QPoint(section, index));
            item->setForeground(0,
                                row.node || row.weight ? Theme::of(this).accent : Theme::of(this).mutedText);
            item->setToolTip(0, plainTip(row.name));
            item->setToolTip(1, plainTip(row.value));
        }
    }
    showWeight(keepsWeight ? m_weight : showsWeight ? m_facts.largestWeight : std::nullopt);
    show();
}

void NodePane::showWeight(const std::optional<TensorAddress>& weight)
{
    const RunPointer run = weight ? m_context.snapshot().findRun(weight->runAddress()) : nullptr;
    if (std::exchange(m_weight, weight) != weight)
        m_weightFeed.forget();
    m_picture->setVisible(run && run->findPart(weight->part));
    if (m_picture->isHidden())
        return m_picture->setScene(nullptr);

    const TensorChoice choice(m_context.snapshot(), *weight);
    const std::size_t position = choice.track().nearestPosition(m_context.cursorFor(*weight));
    const auto work = [choice, position](const Task& task) {
        const TensorChoice::Loaded loaded = choice.load(position, task);
        return makeHeatmapScene(std::make_shared<Heatmap>(arrange(loaded, {}, task), task), {}, loaded.title,
                                {}, task);
    };
    m_weightFeed.want(choice.identityAt(position), work, [this](const Result<HeatmapScenePointer>& scene) {
        m_picture->setZoom(std::nullopt);
        m_picture->setScene(scene.value_or(nullptr));
        if (!scene)
            m_context.showMessage(sentence(scene.error()));
    });
}

void NodePane::openWeight(const TensorAddress& weight)
{
    m_context.session.edit([&](Workspace& workspace) {
        workspace.selection = weight;
        workspace.page = pageName::tensor;
    });
}

void NodePane::copyName()
{
    m_context.copy(m_facts.name, tr("Copied %1").arg(m_facts.name));
}

void NodePane::copyScript()
{
    m_context.copy(m_facts.script, tr("Copied the Python"));
}

} // namespace tensorscope
