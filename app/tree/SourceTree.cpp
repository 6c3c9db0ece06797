#include "app/tree/SourceTree.h"

#include "app/tree/RunActions.h"
#include "app/tree/TreeDelegate.h"
#include "model/compare/CompareSpec.h"
#include "model/compare/Distances.h"

#include <QApplication>
#include <QClipboard>
#include <QInputDialog>
#include <QKeyEvent>
#include <QTreeView>

namespace tensorscope {
namespace {

/// It tells the keyboard's moves from the rest: a row that becomes current because the view gained
/// focus, or because another vanished, is no choice of the user's.
class SourceView : public QTreeView {
public:
    std::function<void(const QModelIndex&)> onKeyboardMove;

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        const QPersistentModelIndex before = currentIndex();
        QTreeView::keyPressEvent(event);
        if (currentIndex() != before || event->key() == Qt::Key_Return)
            onKeyboardMove(currentIndex());
    }
};

void selectItem(Workspace& workspace, const TreeItem& item)
{
    const bool showsParts = workspace.page == pageName::layers || workspace.page == pageName::density;
    switch (item.kind) {
    case TreeItem::Kind::Tag: {
        const bool isTensor = item.seriesKind == SeriesKind::Tensor || item.seriesKind == SeriesKind::Mesh;
        const bool staysOnTensorPage =
            workspace.page == pageName::tensor && item.seriesKind == SeriesKind::Image;
        workspace.page = isTensor || staysOnTensorPage ? pageName::tensor : pageName::curves;
        workspace.selection = item.address;
        break;
    }
    case TreeItem::Kind::Tensor:
        workspace.page = pageName::tensor;
        workspace.selection = item.address;
        break;
    case TreeItem::Kind::Part:
        workspace.page = showsParts ? workspace.page : pageName::layers;
        workspace.selection = item.address;
        break;
    case TreeItem::Kind::Checkpoint:
    case TreeItem::Kind::Source:
    case TreeItem::Kind::Run:
        // The part and name stay, so that going from run to run shows the same tensor of each.
        if (!item.address.run.isEmpty()) {
            workspace.selection.source = item.address.source;
            workspace.selection.run = item.address.run;
        }
        break;
    default:
        break;
    }
}

/// A capture that was not saved with the checkpoint would stay on show in its place.
void goToCheckpoint(Workspace& workspace, const Snapshot& snapshot, const TreeItem& item)
{
    if (item.step)
        workspace.cursor = momentAt(snapshot, workspace, {item.address.source, item.address.run}, *item.step);
    const RunPointer run = snapshot.findRun(item.address.runAddress());
    const Part* part = run ? run->findPart(workspace.selection.part) : nullptr;
    if (part && (part->nearest(item.step).step != item.step || !countAlike(*part, *run->mainPart())))
        workspace.selection = {item.address.source, item.address.run, run->mainPart()->name};
}

} // namespace

void reveal(Workspace& workspace, const Snapshot& snapshot, const TreeItem& item)
{
    selectItem(workspace, item);
    if (item.kind == TreeItem::Kind::Checkpoint)
        goToCheckpoint(workspace, snapshot, item);
}

SourceTree::SourceTree(ViewContext& context)
    : m_context(context)
{
    auto* view = new SourceView;
    view->onKeyboardMove = [this](const QModelIndex& index) { choose(index); };
    m_view = view;
    m_view->setAccessibleName(tr("Sources"));
    m_view->setModel(m_model);
    m_view->setItemDelegate(new TreeDelegate(context, *m_model, m_view));
    m_view->setHeaderHidden(true);
    m_view->setEditTriggers(QTreeView::EditKeyPressed);
    m_view->setUniformRowHeights(true);
    m_view->setFrameShape(QFrame::NoFrame);
    m_view->setIndentation(14);
    m_view->viewport()->setBackgroundRole(QPalette::Window);

    setLayout(vbox({hbox({m_filter}, {8, 5, 8, 5}), m_view}));

    connect(m_filter, &QLineEdit::textChanged, m_model, &SourceTreeModel::setFilter);
    connect(m_model, &SourceTreeModel::filtered, this, [this] {
        if (!m_filter->text().isEmpty())
            expandMatches({});
    });
    connect(m_view, &QTreeView::clicked, this, &SourceTree::choose);
    addContextMenu(m_view, std::bind_front(&SourceTree::fillMenu, this));
    connect(m_view, &QTreeView::activated, this, [this](const QModelIndex& index) {
        if (m_model->itemAt(index).kind == TreeItem::Kind::Path)
            emit openAsked(QString(m_model->itemAt(index).key));
    });
    connect(m_model, &QAbstractItemModel::rowsInserted, this, &SourceTree::expandNewRows);
    connect(m_model, &QAbstractItemModel::dataChanged, this, [this](const QModelIndex& index) {
        if (m_model->itemAt(index).opens)
            expandNewRows(index.parent(), index.row(), index.row());
    });
    connect(m_model, &QAbstractItemModel::rowsInserted, this, &SourceTree::markSelection,
            Qt::QueuedConnection);
    connect(&context.session, &Session::changed, this, &SourceTree::markSelection);
    connect(&context.session, &Session::changed, m_view->viewport(), qOverload<>(&QWidget::update));
}

void SourceTree::choose(const QModelIndex& index)
{
    const TreeItem item = m_model->itemAt(index);
    m_context.session.edit([&](Workspace& workspace) {
        reveal(workspace, m_context.snapshot(), item);
        m_marked = workspace.selection;
    });
}

/// Follows a selection that was made elsewhere, as far as its row is listed.
void SourceTree::markSelection()
{
    const TensorAddress& selection = m_context.workspace().selection;
    if (selection == m_marked)
        return;
    const QModelIndex row = m_model->indexOf(selection);
    m_view->setCurrentIndex(row);
    // A row that is not listed yet may still come.
    m_marked = row.isValid() ? selection : TensorAddress();
    if (!row.isValid() && !selection.part.isEmpty() && !selection.name.isEmpty())
        m_model->seek(selection);
}

void SourceTree::expandNewRows(const QModelIndex& parent, int first, int last)
{
    constexpr int fewRuns = 3;
    constexpr int fewMatches = 20;
    const int siblings = m_model->rowCount(parent);
    for (int row = first; row <= last; ++row) {
        const TreeItem& item = m_model->itemAt(m_model->index(row, 0, parent));
        const TreeItem::Kind kind = item.kind;
        const bool opens = item.opens || kind == TreeItem::Kind::Source
                        || (kind == TreeItem::Kind::Run && siblings <= fewRuns)
                        || (kind == TreeItem::Kind::Part && siblings == 1)
                        || (item.hasChildren && kind != TreeItem::Kind::Scope && !m_filter->text().isEmpty()
                            && siblings <= fewMatches);
        if (!opens)
            continue;
        const auto expand = [this, index = QPersistentModelIndex(m_model->index(row, 0, parent))] {
            if (index.isValid())
                m_model->fill(index);
            m_view->expand(index);
        };
        QMetaObject::invokeMethod(this, expand, Qt::QueuedConnection);
    }
}

void SourceTree::expandMatches(const QModelIndex& parent)
{
    expandNewRows(parent, 0, m_model->rowCount(parent) - 1);
    for (int row = 0; row < m_model->rowCount(parent); ++row)
        expandMatches(m_model->index(row, 0, parent));
}

void SourceTree::addCheckpointActions(QMenu& menu, const TreeItem& item)
{
    Side chosen{item.address, item.step ? item.step : m_context.cursorFor(item.address)};
    if (item.kind == TreeItem::Kind::Scope) {
        // A side goes by stored names, and the tree by labels.
        if (item.storedScope.isEmpty())
            return;
        chosen.address.name = item.storedScope;
    }
    for (const CompareSide side : {CompareSide::A, CompareSide::B}) {
        menu.addAction(side == CompareSide::A ? tr("Compare as A") : tr("Compare as B"),
                       [this, side, chosen] {
                           m_context.session.edit([&](Workspace& workspace) {
                               setCompareSide(workspace, side, chosen.address, chosen.step);
                               workspace.page = pageName::compare;
                           });
                       });
    }
    const std::vector<Side> sides = resolveAllSides(m_context.snapshot(), m_context.workspace());
    if (sides[1].isSet() && sides.size() < mostSides) {
        menu.addAction(tr("Compare as %1").arg(sideLetter(sides.size())), [this, chosen] {
            m_context.session.edit([&](Workspace& workspace) {
                addCompareSide(workspace, m_context.snapshot(), chosen);
                workspace.page = pageName::compare;
            });
        });
    }

    std::vector<RunEntry> candidates = m_context.snapshot().runs();
    std::erase_if(candidates, [](const RunEntry& entry) { return entry.run->scalars.empty(); });
    if (candidates.empty() || (item.kind != TreeItem::Kind::Run && item.kind != TreeItem::Kind::Source))
        return;
    menu.addAction(tr("Link Checkpoints to Curves…"), [this, candidates, run = item.address.runAddress()] {
        QStringList labels;
        for (const RunEntry& entry : candidates)
            labels << entry.label;
        bool isChosen = false;
        const QString label = QInputDialog::getItem(this, tr("Link Checkpoints"),
                                                    tr("These checkpoints go with the curves of:"), labels, 0,
                                                    false, &isChosen);
        if (isChosen)
            m_context.session.edit([&](Workspace& workspace) {
                workspace.curveLinks[run] = candidates[labels.indexOf(label)].address;
            });
    });
}

void SourceTree::addSourceActions(QMenu& menu, const Source& source)
{
    const SourceSpec spec = source.spec;
    if (source.isUnrecognised || spec.raw)
        menu.addAction(tr("Read as Raw Dump…"), [this, spec] { emit rawLayoutAsked(spec); });
    if (source.failure && spec.path.startsWith('/'))
        menu.addAction(tr("Locate…"), [this, spec] { emit relinkAsked(spec); });
    if (!spec.path.isEmpty())
        menu.addAction(tr("Copy Path"), [spec] { QApplication::clipboard()->setText(spec.path); });
    menu.addAction(tr("Close %1").arg(plainMenuText(spec.name)), [this, spec] {
        m_context.session.edit([&](Workspace& workspace) { workspace.closeSource(spec.name); });
    });
}

void SourceTree::fillMenu(QMenu& menu, QPoint position)
{
    const QModelIndex index = m_view->indexAt(position);
    const TreeItem item = m_model->itemAt(index);
    addVisibilityActions(menu, m_context, item, m_filter->text());
    if (!index.isValid())
        return;
    const RunPointer run = m_context.snapshot().findRun(item.address.runAddress());

    if (item.hasCurves) {
        menu.addSeparator();
        menu.addAction(tr("Rename"), [this, row = QPersistentModelIndex(index)] { m_view->edit(row); });
        addColorMenu(menu, m_context, item.address.runAddress(), *this);
    }
    menu.addSeparator();
    const bool isLoggedTensor = item.kind == TreeItem::Kind::Tag && item.seriesKind != SeriesKind::Scalar;
    const bool isCurve = item.kind == TreeItem::Kind::Tag || item.kind == TreeItem::Kind::Tags;
    if (isLoggedTensor || (run && !run->parts.empty() && !isCurve))
        addCheckpointActions(menu, item);
    menu.addSeparator();
    if (item.kind == TreeItem::Kind::Path)
        menu.addAction(tr("Open"), [this, item] { emit openAsked(item.key); });
    const QString name = item.kind == TreeItem::Kind::Scope ? item.key
                       : item.address.name.isEmpty()        ? item.text
                                                            : item.address.name;
    menu.addAction(tr("Copy Name"), [name] { QApplication::clipboard()->setText(name); });
    if (const SourcePointer source = m_context.snapshot().findSource(item.address.source))
        addSourceActions(menu, *source);
}

} // namespace tensorscope
