#include "model/heatmap/TensorSpec.h"
#include "model/run/LoggedEmbedding.h"
#include "views/common/Widgets.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/curves/summaries/SummaryCards.h"

namespace tensorscope {
namespace {

struct Item {
    RunAddress run;
    QString summary;
    /// The button's text; empty if there is nothing to open.
    QString action;
    HeatmapScenePointer heatmap;
};

/// Null for what has no numbers, or too many for a glance.
HeatmapScenePointer glanceAt(const Tensor& tensor, const Task& task)
{
    constexpr std::int64_t mostValues = 1 << 24;
    if (!tensor.isNumeric() || tensor.size() == 0 || tensor.size() > mostValues)
        return nullptr;
    const ArrangedTensor arranged(tensor, defaultArrangement(tensor.shape(), {}));
    return makeHeatmapScene(std::make_shared<Heatmap>(arranged, task), {}, {}, {}, task);
}

class ItemPanel : public QWidget {
public:
    ItemPanel(ViewContext& context, const std::function<void(const RunAddress&)>& open)
        : m_button(pushButton({}, {}, [this, open] { open(m_run); }))
        , m_heatmap(new HeatmapPane(context.activity))
    {
        m_summary->setFont(figureFont(12));
        m_summary->setContentsMargins(13, 0, 6, 0);
        setLayout(vbox({hbox({{m_summary, 1}, m_button}), {m_heatmap, 1}}));
        connect(m_heatmap, &HeatmapPane::readout, this, context.showReadout);
        connect(m_heatmap, &HeatmapPane::cellClicked, m_button, &QPushButton::click);
    }

    void display(const Item& item)
    {
        m_run = item.run;
        m_summary->setText(item.summary);
        m_heatmap->setScene(item.heatmap);
        m_button->setText(item.action);
        m_button->setVisible(!item.action.isEmpty());
    }

private:
    RunAddress m_run;
    QLabel* m_summary = elidedNote();
    QPushButton* m_button;
    HeatmapPane* m_heatmap;
};

class ItemCard : public RunPanelsCard {
public:
    ItemCard(PageState& state, const Card& card)
        : RunPanelsCard(state, card, {300, card.kind == SeriesKind::Tensor ? 170 : 52})
    {
    }

private:
    using Items = std::pair<std::vector<LoggedValues>, std::vector<Item>>;

    static void addItem(Items& items, const ShownRun& run, const Request& request, const Task& task)
    {
        const QString& tag = request.spec.tags.front();
        // Its shape is known only once all its text has been parsed.
        if (embeddingAt(*run.run, tag, request.spec.step)) {
            const LoggedSeries& series = *run.run->logged.at(tag);
            items.first.push_back(
                {run, series.points[series.nearestPosition(request.spec.step)].step, series.unit});
            return items.second.push_back({run.address, tr("embedding"), tr("Open in the projector")});
        }
        items.first.push_back(loggedValuesAt({run}, tag, request.kind, request.spec.step, task).front());
        const std::vector<Tensor>& tensors = items.first.back().tensors;
        if (tensors.empty())
            return items.second.push_back({run.address, tr("nothing at this step")});
        items.second.push_back(
            {run.address, dtypeName(tensors.back().dtype()) + ' ' + shapeText(tensors.back().shape()),
             request.kind == SeriesKind::Mesh ? tr("Open in 3D") : tr("Open as a tensor"),
             request.kind == SeriesKind::Mesh ? nullptr : attempt([&] {
                                                              return glanceAt(tensors.back(), task);
                                                          }).value_or(nullptr)});
    }

    void load(const Request& request) override
    {
        const auto read = [request](const Task& task) {
            Items items;
            for (const ShownRun& run : std::span(request.runs).subspan(request.first, request.count))
                addItem(items, run, request, task);
            return items;
        };
        start(request, read, [this](const Items& items) {
            describe(items.first);
            for (std::size_t index = 0; index < panelCount(); ++index)
                panel<ItemPanel>(index).display(items.second[index]);
        });
    }

    QWidget* makePanel() override
    {
        return new ItemPanel(state().view, [this](const RunAddress& run) {
            state().view.session.editSpec<TensorSpec>([](TensorSpec& spec) { spec.view.reset(); });
            state().openAsTensor(run, card().tags.front());
        });
    }
};

} // namespace

CardFrame* makeItemCard(PageState& state, const Card& card)
{
    return new ItemCard(state, card);
}

} // namespace tensorscope
