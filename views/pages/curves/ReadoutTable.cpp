#include "views/pages/curves/ReadoutTable.h"

#include "model/core/Numbers.h"
#include "model/curves/RunTable.h"
#include "views/common/Elision.h"
#include "views/common/Tables.h"
#include "views/common/Widgets.h"
#include "views/plot/lines/CurvePainter.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>

#include <numeric>

namespace tensorscope {
namespace {

constexpr int readoutRowHeight = 19;
constexpr int penRole = Qt::UserRole;

/// As many of four digits as fit a narrow column.
QString shortNumberText(double value)
{
    constexpr qsizetype longest = 8;
    QString text = roundedText(value);
    for (int digits = 3; digits > 1 && text.size() > longest; --digits)
        text = roundedText(value, digits);
    return text;
}

/// Draws a stretch of the curve's line before its name.
class LegendDelegate : public NameDelegate {
public:
    using NameDelegate::NameDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem rest = option;
        rest.rect.setLeft(option.rect.left() + 22);
        painter->fillRect(option.rect, index.data(Qt::BackgroundRole).value<QBrush>());
        NameDelegate::paint(painter, rest, index);
        QPen pen = index.data(penRole).value<QPen>();
        pen.setWidthF(pen.style() == Qt::SolidLine ? 3 : 1.6);
        const QPointF start(option.rect.left() + 6, QRectF(option.rect).center().y());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(pen);
        painter->drawLine(start, start + QPointF(14, 0));
        painter->restore();
    }
};

/// Quiet headings, set as their columns are.
class ReadoutHeader : public QHeaderView {
public:
    ReadoutHeader()
        : QHeaderView(Qt::Horizontal)
    {
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override
    {
        const Theme& theme = Theme::of(this);
        const bool isSorted = sortIndicatorSection() == section;
        QString text = model()->headerData(section, Qt::Horizontal).toString();
        if (isSorted)
            text += sortIndicatorOrder() == Qt::AscendingOrder ? " ↑" : " ↓";
        painter->fillRect(rect, theme.canvas);
        painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.grid);
        painter->setFont(figureFont(11));
        painter->setPen(isSorted ? theme.text : theme.mutedText);
        painter->drawText(rect.adjusted(section == 0 ? 6 : 0, 0, -3, 0),
                          Qt::AlignVCenter | (section == 0 ? Qt::AlignLeft : Qt::AlignRight), text);
    }
};

} // namespace

class ReadoutModel : public TableModel {
public:
    enum Column { Name, Value, Smoothed, StepNumber, Best, Last, ColumnCount };

    explicit ReadoutModel(QWidget* view)
        : TableModel(view)
        , m_view(view)
    {
        change(0, ColumnCount, false, [] {});
    }
    std::size_t curveOf(int row) const { return m_order[row]; }
    int rowOf(std::size_t curve) const { return int(std::ranges::find(m_order, curve) - m_order.begin()); }

    bool hasColumn(int column) const
    {
        if (m_order.empty())
            return true;
        if (column == Smoothed)
            return !m_picture->curves.front().curve->smoothed.isEmpty();
        return m_picture->kind == SeriesKind::Scalar || column == Name || column == StepNumber
            || (column == Value && m_picture->kind == SeriesKind::Histogram);
    }

    void setPicture(std::shared_ptr<const ChartPicture> picture, const QStringList& reversedTags)
    {
        change(picture->curves.size(), ColumnCount, true, [&] {
            m_picture = std::move(picture);
            m_isHigherBetter.clear();
            for (const DrawnCurve& drawn : m_picture->curves) {
                if (!m_isHigherBetter.contains(drawn.tag))
                    m_isHigherBetter[drawn.tag] =
                        isHigherBetter(drawn.tag, m_picture->trendOf(drawn.tag), reversedTags);
            }
            m_order.resize(m_picture->curves.size());
            arrange();
        });
        announce();
        emit headerDataChanged(Qt::Horizontal, 0, Last);
    }

    void setStep(std::optional<Step> step)
    {
        if (std::exchange(m_step, step) != step)
            announce();
    }

    void setHighlighted(std::optional<std::size_t> curve)
    {
        if (std::exchange(m_highlighted, curve) != curve)
            announce();
    }

    void sort(int column, Qt::SortOrder order) override
    {
        m_sortColumn = column;
        m_isDescending = order == Qt::DescendingOrder;
        arrange();
        announce();
    }

    std::optional<std::size_t> positionOf(const DrawnCurve& drawn, int column) const
    {
        if (column == Best)
            return drawn.curve->best(m_isHigherBetter.at(drawn.tag));
        return drawn.curve->positionAt(column == Last ? std::nullopt : m_step);
    }

    const DrawnCurve& drawnAt(int row) const { return m_picture->curves[m_order[row]]; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const DrawnCurve& drawn = drawnAt(index.row());
        const Theme& theme = Theme::of(m_view);
        switch (role) {
        case Qt::DisplayRole:
            return textOf(drawn, index.column());
        case Qt::ToolTipRole:
            return plainTip(tipOf(drawn, index.column()));
        case Qt::TextAlignmentRole:
            return int(Qt::AlignVCenter | (index.column() == Name ? Qt::AlignLeft : Qt::AlignRight));
        case Qt::ForegroundRole:
            return index.column() == StepNumber ? theme.mutedText : theme.text;
        case Qt::BackgroundRole:
            return m_highlighted == curveOf(index.row()) ? QBrush(blend(theme.canvas, theme.accent, 0.12))
                                                         : QVariant();
        case namesRole:
            return QVariant::fromValue(m_picture->names.get());
        case penRole:
            return penOf(drawn, theme);
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole || orientation != Qt::Horizontal || m_order.empty())
            return {};
        const bool isEpochs = m_picture->curves.front().curve->series.unit() == StepUnit::Epochs;
        const bool isOneTag = m_isHigherBetter.size() == 1;
        const QString best = m_isHigherBetter.begin()->second ? Text::tr("Max") : Text::tr("Min");
        return QStringList{isOneTag ? Text::tr("Run") : Text::tr("Curve"),
                           m_picture->kind == SeriesKind::Histogram ? Text::tr("Median") : Text::tr("Value"),
                           Text::tr("Smoothed"),
                           isEpochs ? Text::tr("Epoch") : Text::tr("Step"),
                           isOneTag ? best : Text::tr("Best"),
                           Text::tr("Last")}[section];
    }

private:
    std::optional<double> numberOf(const DrawnCurve& drawn, int column) const
    {
        const auto position = positionOf(drawn, column);
        if (column == Name || !position)
            return std::nullopt;
        if (column == StepNumber)
            return double(drawn.curve->series.stepAt(*position));
        return (column == Smoothed ? drawn.curve->shown() : drawn.curve->values).at(*position);
    }

    QString textOf(const DrawnCurve& drawn, int column) const
    {
        if (column == Name)
            return drawn.legendText();
        if (column == StepNumber)
            return groupedText(drawn.curve->series.stepAt(*positionOf(drawn, column)));
        const auto number = numberOf(drawn, column);
        return number ? shortNumberText(*number) : QString();
    }

    QString tipOf(const DrawnCurve& drawn, int column) const
    {
        const auto position = positionOf(drawn, column);
        if (column == Name || !position)
            return drawn.label;
        std::string value;
        (column == Smoothed ? drawn.curve->shown() : drawn.curve->values).appendText(value, *position);
        const Series& series = drawn.curve->series;
        return Text::tr("%1 at %2")
            .arg(QString::fromStdString(value), stepText(series.stepAt(*position), series.unit()));
    }

    /// Rows keep their order while the cursor moves, so that the eye can follow one.
    void arrange()
    {
        std::iota(m_order.begin(), m_order.end(), 0);
        if (m_sortColumn < 0 || m_order.empty())
            return;
        std::vector<RunTable::Cell> keys;
        for (const DrawnCurve& drawn : m_picture->curves)
            keys.push_back({m_sortColumn == Name ? drawn.label : QString(), numberOf(drawn, m_sortColumn)});
        std::ranges::stable_sort(m_order, [&](std::size_t left, std::size_t right) {
            return comesBefore(keys[left], keys[right], m_isDescending);
        });
    }

    const QWidget* m_view;
    std::shared_ptr<const ChartPicture> m_picture;
    std::map<QString, bool> m_isHigherBetter;
    std::vector<std::size_t> m_order;
    std::optional<Step> m_step;
    std::optional<std::size_t> m_highlighted;
    int m_sortColumn = -1;
    bool m_isDescending = false;
};

ReadoutTable::ReadoutTable()
    : m_model(new ReadoutModel(this))
{
    setHorizontalHeader(new ReadoutHeader);
    setUpTable(*this, tr("Values at the cursor"), m_model, readoutRowHeight);
    setItemDelegateForColumn(ReadoutModel::Name, new LegendDelegate(this));
    setFont(figureFont(12));
    setShowGrid(false);
    setTextElideMode(Qt::ElideMiddle);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::NoFocus);
    setMouseTracking(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    horizontalHeader()->setFixedHeight(readoutRowHeight);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSectionResizeMode(ReadoutModel::Name, QHeaderView::Stretch);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);

    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (const auto position = m_model->positionOf(m_model->drawnAt(index.row()), index.column()))
            emit pointChosen(m_model->curveOf(index.row()), *position);
    });
}

void ReadoutTable::setPicture(std::shared_ptr<const ChartPicture> picture, const QStringList& reversedTags)
{
    m_model->setPicture(std::move(picture), reversedTags);
    setMostRows(m_mostRows);
    fitColumns();
}

void ReadoutTable::setStep(std::optional<Step> step)
{
    m_model->setStep(step);
}

void ReadoutTable::setMostRows(int count)
{
    m_mostRows = count;
    // One row more is better than a scroll bar for one row.
    const int rows = m_model->rowCount() <= count + 1 ? m_model->rowCount() : count;
    setFixedHeight((rows + 1) * readoutRowHeight);
}

void ReadoutTable::highlight(std::optional<std::size_t> curve)
{
    m_model->setHighlighted(curve);
    if (curve && !underMouse())
        scrollTo(m_model->index(m_model->rowOf(*curve), 0));
}

std::optional<std::size_t> ReadoutTable::curveAt(QPoint viewportPosition) const
{
    const QModelIndex index = indexAt(viewportPosition);
    return index.isValid() ? std::optional(m_model->curveOf(index.row())) : std::nullopt;
}

void ReadoutTable::fitColumns()
{
    // A narrow card keeps room for the names: it gives up the step first, which the tooltips have too.
    constexpr int numberWidth = 66;
    const bool isNarrow = width() < (m_model->hasColumn(ReadoutModel::Smoothed) ? 5 : 4) * numberWidth + 150;
    const bool isTiny = width() < 4 * numberWidth + 90;
    for (int column = ReadoutModel::Value; column < ReadoutModel::ColumnCount; ++column) {
        const bool isGivenUp = m_model->hasColumn(ReadoutModel::Best)
                            && ((column == ReadoutModel::StepNumber && isNarrow)
                                || (column == ReadoutModel::Smoothed && isTiny));
        setColumnHidden(column, !m_model->hasColumn(column) || isGivenUp);
        setColumnWidth(column, width() > 700 ? 96 : column == ReadoutModel::StepNumber ? 78 : numberWidth);
    }
}

void ReadoutTable::mouseMoveEvent(QMouseEvent* event)
{
    emit curveHovered(curveAt(event->pos()));
}

void ReadoutTable::leaveEvent(QEvent*)
{
    emit curveHovered(std::nullopt);
}

void ReadoutTable::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

} // namespace tensorscope
