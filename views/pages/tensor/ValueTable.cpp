#include "views/pages/tensor/ValueTable.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "views/common/Tables.h"
#include "views/common/Widgets.h"
#include "views/export/DataWriters.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>

namespace tensorscope {
namespace {

/// A vector is listed downwards.
std::pair<std::int64_t, std::int64_t> tableSizeOf(const ArrangedTensor& tensor)
{
    if (tensor.isLine())
        return {tensor.columns(), 1};
    return {tensor.tiles() * tensor.rows(), tensor.columns() * tensor.channels()};
}

/// The texts of a box of the table, row by row.
QStringList tableTexts(const ArrangedTensor& tensor, const QRect& box, const Task& task)
{
    const auto [rows, columns] = tableSizeOf(tensor);
    const Tensor table = reshaped(tensor.asShown(task), {rows, columns});
    const Tensor part = regionOf(table, {{box.top(), box.height()}, {box.left(), box.width()}});
    QStringList texts;
    if (!part.isNumeric()) {
        forEachElementText(part, task, [&](std::int64_t, const QString& text) { texts << text; });
        return texts;
    }
    const std::vector<std::byte> elements = part.readElements(wholeRegion(part.shape()));
    for (std::int64_t index = 0; index < part.size(); ++index) {
        task.throwIfStopped();
        texts << elementText(part.dtype(), elements.data() + index * elementSize(part.dtype()));
    }
    return texts;
}

} // namespace

class ValueTable::Model : public TableModel {
public:
    Model(Activity& activity, ValueTable* table)
        : TableModel(table)
        , m_table(table)
        , m_job(activity, ValueTable::tr("Reading values"))
    {
    }

    const std::shared_ptr<const ArrangedTensor>& tensor() const { return m_tensor; }

    void setTensor(std::shared_ptr<const ArrangedTensor> tensor)
    {
        // A tensor of the same size, as at another step, keeps the scroll position and the selection.
        const auto [rows, columns] = tensor ? tableSizeOf(*tensor) : std::pair<std::int64_t, std::int64_t>();
        change(std::min<std::int64_t>(rows, mostSections), std::min<std::int64_t>(columns, mostSections),
               true, [&] {
                   m_tensor = std::move(tensor);
                   m_job.cancel();
                   m_box = m_asked = {};
               });
        m_table->viewport()->update();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole || !m_tensor)
            return {};
        if (orientation == Qt::Horizontal && m_tensor->isLine())
            return ValueTable::tr("value");
        if (orientation == Qt::Horizontal && m_tensor->channels() == 3)
            return QString("%1 %2").arg(section / 3).arg(QChar("RGB"[section % 3]));
        // A vector is listed downwards.
        const bool countsColumns = orientation == Qt::Horizontal || m_tensor->isLine();
        const AxisLabel& label = m_tensor->labelOf(countsColumns ? AxisRole::Columns : AxisRole::Rows);
        if (orientation == Qt::Vertical && m_tensor->tiles() > 1)
            return QString("[%1] %2").arg(m_tensor->tileLabel(section / m_tensor->rows()),
                                          visibleToken(label.itemAt(section % m_tensor->rows())));
        return visibleToken(label.itemAt(section));
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role == Qt::TextAlignmentRole)
            return int((m_tensor->tensor().isNumeric() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
            return {};
        const QPoint cell(index.column(), index.row());
        if (!m_asked.contains(cell))
            fetchAround(cell);
        if (!m_box.contains(cell))
            return {};
        const QString& text = m_texts[(cell.y() - m_box.top()) * m_box.width() + cell.x() - m_box.left()];
        return role == Qt::DisplayRole ? text.left(1000) : plainTip(text);
    }

private:
    void fetchAround(QPoint cell) const
    {
        const QRect wanted =
            QRect(cell - QPoint(48, 128), QSize(96, 256)).intersected({0, 0, columnCount(), rowCount()});
        m_asked = wanted;
        const auto read = [tensor = m_tensor, wanted](const Task& task) {
            return tableTexts(*tensor, wanted, task);
        };
        m_job.start(read, [this, wanted](Result<QStringList> texts) {
            if (!texts)
                return emit m_table->failed(texts.error());
            m_texts = std::move(*texts);
            m_box = wanted;
            m_table->viewport()->update();
        });
    }

    ValueTable* m_table;
    std::shared_ptr<const ArrangedTensor> m_tensor;
    // The view's asking for a cell is what fetches it.
    mutable LatestJob m_job;
    mutable QRect m_asked;
    mutable QRect m_box;
    mutable QStringList m_texts;
};

ValueTable::ValueTable(Activity& activity)
    : m_model(new Model(activity, this))
    , m_copyJob(activity, tr("Copying"))
{
    setUpTable(*this, tr("Values"), m_model);
    setSelectionMode(ContiguousSelection);
    setCornerButtonEnabled(false);
    verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setHighlightSections(false);
        header->setResizeContentsPrecision(0);
    }
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction(tr("Copy"), this, &ValueTable::copySelection);
}

void ValueTable::display(std::shared_ptr<const ArrangedTensor> tensor, const std::optional<Cell>& mark)
{
    const std::optional<Cell> shownMark = tensor ? mark : std::nullopt;
    setTensor(std::move(tensor));
    if (std::exchange(m_mark, shownMark) != shownMark && shownMark)
        scrollToCell(*shownMark);
}

void ValueTable::setTensor(std::shared_ptr<const ArrangedTensor> tensor)
{
    if (tensor == m_model->tensor())
        return;
    const bool isText = tensor && !tensor->tensor().isNumeric();
    horizontalHeader()->setDefaultSectionSize(isText                                          ? 220
                                              : tensor && fitsFloat(tensor->tensor().dtype()) ? 112
                                                                                              : 170);
    horizontalHeader()->setStretchLastSection(isText);
    m_model->setTensor(std::move(tensor));
}

bool ValueTable::isCutShort() const
{
    if (!m_model->tensor())
        return false;
    const auto [rows, columns] = tableSizeOf(*m_model->tensor());
    return std::max(rows, columns) > mostSections;
}

void ValueTable::scrollToCell(const Cell& cell)
{
    const ArrangedTensor& tensor = *m_model->tensor();
    const std::int64_t row = tensor.isLine() ? cell.column : cell.tile * tensor.rows() + cell.row;
    const std::int64_t column = tensor.isLine() ? 0 : cell.column * tensor.channels();
    if (std::max(row, column) < mostSections)
        setCurrentIndex(m_model->index(int(row), int(column)));
}

bool ValueTable::copySelection()
{
    const QItemSelection selection = selectionModel()->selection();
    if (selection.isEmpty())
        return false;
    const QRect box(selection.front().left(), selection.front().top(), selection.front().width(),
                    selection.front().height());
    const qint64 cells = qint64(box.width()) * box.height();
    const auto read = [tensor = m_model->tensor(), box, cells](const Task& task) {
        constexpr qint64 mostCopied = 5'000'000;
        if (cells > mostCopied)
            throw Error(tr("%1 values are too many to copy; export them as CSV").arg(groupedText(cells)));
        QString text;
        qsizetype count = 0;
        for (const QString& value : tableTexts(*tensor, box, task))
            text += value + (++count % box.width() == 0 ? '\n' : '\t');
        return text;
    };
    m_copyJob.start(read, [this, cells](const Result<QString>& text) {
        if (!text)
            return emit failed(text.error());
        QApplication::clipboard()->setText(*text);
        emit copied(cells);
    });
    return true;
}

} // namespace tensorscope
