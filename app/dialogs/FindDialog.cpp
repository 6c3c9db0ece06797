#include "app/dialogs/FindDialog.h"

#include "app/tree/SourceTree.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMainWindow>
#include <QMenuBar>

namespace tensorscope {
namespace {

constexpr std::size_t mostFound = 100;

class Search {
public:
    explicit Search(QString words)
        : m_words(std::move(words))
    {
    }

    bool isFull() const { return m_found.size() > mostFound; }

    /// Names that fit by themselves come before those that fit only with their run's.
    std::vector<TreeItem> take()
    {
        std::ranges::stable_partition(
            m_found, [this](const TreeItem& item) { return matchesFilter(item.text, m_words); });
        return std::move(m_found);
    }

    void lookAtNames(const RunEntry& entry)
    {
        using Kind = TreeItem::Kind;
        const auto& [source, run] = entry.address;
        offer(Kind::Run, entry.label, Text::tr("run"), {source, run}, {});
        for (const auto& [tag, series] : entry.run->scalars)
            offer(Kind::Tag, tag, Text::tr("curve"), {source, run, {}, tag}, entry.label);
        for (const auto& [tag, series] : entry.run->logged)
            offer(Kind::Tag, tag, kindName(series->kind), {source, run, {}, tag}, entry.label, series->kind);
        for (const Part& part : entry.run->parts) {
            const bool isArray = part.kind == Part::Kind::Array;
            offer(isArray ? Kind::Tensor : Kind::Part, part.name,
                  isArray ? Text::tr("array") : Text::tr("checkpoint"), {source, run, part.name},
                  entry.label);
        }
    }

    void lookAtTensors(const RunEntry& entry, const Part& part, const Task& task)
    {
        const Result<CatalogPointer> catalog = attempt([&] { return part.nearest({}).catalog(task); });
        if (!catalog)
            return;
        const QString place = entry.run->parts.size() > 1 ? entry.label + ", " + part.name : entry.label;
        for (const TensorEntry& tensor : (*catalog)->tensors) {
            const TensorAddress address{entry.address.source, entry.address.run, part.name, tensor.name};
            offer(TreeItem::Kind::Tensor, tensor.label.isEmpty() ? tensor.name : tensor.label,
                  shapeText(tensor.tensor.shape()), address, place);
        }
    }

private:
    void offer(TreeItem::Kind kind, const QString& text, const QString& what, const TensorAddress& address,
               const QString& place, SeriesKind seriesKind = SeriesKind::Scalar)
    {
        if (isFull() || !(matchesFilter(text, m_words) || matchesFilter(place + ' ' + text, m_words)))
            return;
        const QString detail = place.isEmpty() ? what : Text::tr("%1 in %2").arg(what, place);
        m_found.push_back({kind, {}, text, detail, {}, address, seriesKind});
    }

    QString m_words;
    std::vector<TreeItem> m_found;
};

} // namespace

FindDialog::FindDialog(ViewContext& context, QMainWindow* window)
    : QDialog(window)
    , m_context(context)
    , m_window(window)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Find Anything"));
    resize(660, 420);
    m_box->setMinimumHeight(34);
    m_list->setAccessibleName(tr("Found"));
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->header()->setSectionResizeMode(QHeaderView::Stretch);
    setLayout(vbox({m_box, m_list}, {11, 11, 11, 11}, 6));

    connect(m_box, &QLineEdit::textChanged, this, &FindDialog::search);
    connect(m_list, &QTreeWidget::itemClicked, this, &FindDialog::go);
    search();
}

void FindDialog::search()
{
    using Found = std::vector<TreeItem>;
    const auto work = [snapshot = m_context.snapshot(),
                       words = m_box->text()](const Task& task, const LatestJob::Publish<Found>& publish) {
        Search finder(words);
        const std::vector<RunEntry> runs = snapshot.runs();
        for (const RunEntry& entry : runs)
            finder.lookAtNames(entry);
        // Tensors come second, as a checkpoint may have to be scanned for them.
        for (const RunEntry& entry : runs) {
            for (const Part& part : entry.run->parts) {
                task.throwIfStopped();
                if (part.kind != Part::Kind::Model || finder.isFull() || words.isEmpty())
                    continue;
                publish(Search(finder).take());
                finder.lookAtTensors(entry, part, task);
            }
        }
        return finder.take();
    };
    m_job.startInStages<Found>(work, [this](const Result<Found>& found) { list(found.value_or(Found())); });
}

void FindDialog::list(std::vector<TreeItem> found)
{
    m_list->clear();
    m_targets.clear();
    const auto add = [this](const QString& text, const QString& detail, std::function<void()> target) {
        (new QTreeWidgetItem(m_list, {text, detail}))->setForeground(1, Theme::of(this).mutedText);
        m_targets.push_back(std::move(target));
    };
    const bool hasMore = found.size() > mostFound;
    found.resize(std::min(found.size(), mostFound));
    for (const TreeItem& item : found)
        add(item.text, item.detail, [&context = m_context, item] {
            context.session.edit([&](Workspace& workspace) { reveal(workspace, context.snapshot(), item); });
        });

    for (const QMenu* menu : m_window->menuBar()->findChildren<QMenu*>()) {
        const bool isInner = qobject_cast<QMenu*>(menu->parent()) != nullptr;
        for (QAction* action : menu->actions()) {
            const QString text =
                (isInner ? menu->menuAction()->iconText() + " › " : QString()) + action->iconText();
            if (action->isEnabled() && !action->isSeparator() && !action->menu()
                && matchesFilter(text, m_box->text()))
                add(text, tr("command  %1").arg(action->shortcut().toString()),
                    [action] { action->trigger(); });
        }
    }
    if (hasMore || m_targets.empty()) {
        auto* note =
            new QTreeWidgetItem(m_list, {hasMore ? tr("There are more; type on") : tr("Nothing fits")});
        note->setFlags(Qt::NoItemFlags);
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
    if (!m_job.isRunning() && std::exchange(m_goesWhenFound, false))
        go();
}

void FindDialog::go()
{
    const int row = m_list->currentIndex().row();
    if (row < 0 || row >= std::ssize(m_targets))
        return;
    const std::function<void()> target = m_targets[row];
    accept();
    target();
}

void FindDialog::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        m_goesWhenFound = m_job.isRunning();
        if (!m_goesWhenFound)
            go();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        const int row = m_list->currentIndex().row() + (key == Qt::Key_Down ? 1 : -1);
        if (row >= 0 && row < std::ssize(m_targets))
            m_list->setCurrentItem(m_list->topLevelItem(row));
    } else {
        QDialog::keyPressEvent(event);
    }
}

} // namespace tensorscope
