#include "views/pages/curves/CardGrid.h"

#include "model/core/Numbers.h"
#include "views/pages/curves/CurveCard.h"
#include "views/pages/curves/summaries/SummaryCards.h"

#include <QAbstractButton>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace tensorscope {
namespace {

constexpr int cardGap = 10;
constexpr int sectionHeadingHeight = 28;

/// A section's name and count. A click folds the section.
class SectionHeading : public QAbstractButton {
public:
    using QAbstractButton::QAbstractButton;

    void display(const CardSection& section, bool isCollapsed)
    {
        m_title = section.title;
        m_count = groupedText(std::ssize(section.cards));
        m_isCollapsed = isCollapsed;
        setAccessibleName(Text::tr("Section %1").arg(m_title));
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const Theme& theme = Theme::of(this);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QRect line = rect().adjusted(20, 0, 0, -4);
        painter.setFont(figureFont(13, QFont::DemiBold));
        painter.setPen(hasFocus() ? theme.accent : theme.text);
        const QString title = painter.fontMetrics().elidedText(m_title, Qt::ElideMiddle, line.width() - 60);
        QRect taken;
        painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine, title, &taken);
        painter.setFont(figureFont(12));
        painter.setPen(QPen(theme.mutedText, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawText(line.adjusted(taken.width() + 8, 0, 0, 0), Qt::AlignVCenter, m_count);
        painter.translate(9, line.center().y() + 1);
        painter.rotate(m_isCollapsed ? 0 : 90);
        painter.drawPolyline(QPolygonF{{-2, -4}, {2, 0}, {-2, 4}});
    }

private:
    QString m_title;
    QString m_count;
    bool m_isCollapsed = false;
};

CardFrame* makeSummaryCard(PageState& state, const Card& card)
{
    if (card.kind == SeriesKind::Histogram)
        return makeRidgeCard(state, card);
    if (card.kind == SeriesKind::Image)
        return makeImageCard(state, card);
    if (card.kind == SeriesKind::Audio)
        return makeSoundCard(state, card);
    return card.kind == SeriesKind::Text ? makeTextCard(state, card) : makeItemCard(state, card);
}

/// Later, as its own click may be what removed it.
template <class Widget>
void discard(std::map<QString, Widget*>& widgets)
{
    for (const auto& [id, widget] : std::exchange(widgets, {})) {
        // Focus that moved on by itself would scroll the page to wherever it landed.
        if (QWidget* focused = widget->focusWidget())
            focused->clearFocus();
        widget->hide();
        widget->deleteLater();
    }
}

} // namespace

CardGrid::CardGrid(PageState& state)
    : m_state(state)
{
    setAccessibleName(tr("Charts"));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setBackgroundRole(QPalette::AlternateBase);
    verticalScrollBar()->setSingleStep(32);
}

void CardGrid::setSections(std::vector<CardSection> sections)
{
    m_sections = std::move(sections);
    m_placed.clear();
}

void CardGrid::refresh()
{
    layOut();
    for (const auto& [id, card] : m_cards)
        card->refresh();
}

const Card* CardGrid::maximisedCard() const
{
    if (m_state.spec.maximised.isEmpty())
        return nullptr;
    for (const CardSection& section : m_sections) {
        const auto found = std::ranges::find(section.cards, m_state.spec.maximised, &Card::id);
        if (found != section.cards.end())
            return &*found;
    }
    return nullptr;
}

void CardGrid::layOut()
{
    constexpr std::array leastSizes{QSize(240, 230), QSize(345, 275), QSize(560, 400)};
    // More runs need more rows in the table under each chart.
    const int extraRows = std::clamp(int(m_state.runs->size()) - 2, 0, 2);
    const QSize least = leastSizes[std::size_t(m_state.spec.cardSize)] + QSize(0, 19 * extraRows);
    const auto isOpen = [this](const CardSection& section) {
        return !m_state.spec.collapsed.contains(section.id);
    };

    // From the whole width, so that a scroll bar's coming cannot change the columns, and with that its need.
    int largest = 1;
    for (const CardSection& section : m_sections)
        largest = std::max(largest, int(section.cards.size()));
    m_columns = std::clamp((width() - 2 * cardGap) / (least.width() + cardGap), 1, largest);
    const auto rowsOf = [&](const CardSection& section) {
        return isOpen(section) ? (int(section.cards.size()) + m_columns - 1) / m_columns : 0;
    };
    const int headings =
        sectionHeadingHeight * int(std::ranges::count_if(m_sections, [](const auto& section) {
            return !section.title.isEmpty();
        }));
    const auto heightToFill = [&] {
        const int rows = std::transform_reduce(m_sections.begin(), m_sections.end(), 0, std::plus(), rowsOf);
        return (height() - cardGap - headings) / std::max(rows, 1) - cardGap;
    };
    // A few cards grow to fill the page, in fewer columns if they would otherwise be tall and thin.
    while (m_columns > 1 && heightToFill() > width() / m_columns) {
        --m_columns;
        if (heightToFill() < least.height()) {
            ++m_columns;
            break;
        }
    }
    // A low page, such as a pinned one, still shows whole charts.
    const int lowest = std::clamp(height() - 2 * cardGap, 140, least.height());
    const int cardHeight =
        std::clamp(heightToFill(), lowest, std::max(least.height(), width() / m_columns * 9 / 10));

    m_placed.clear();
    int top = cardGap;
    for (const CardSection& section : m_sections) {
        const int cardsTop = top + (section.title.isEmpty() ? 0 : sectionHeadingHeight);
        m_placed.push_back({top, cardsTop, rowsOf(section)});
        top = cardsTop + rowsOf(section) * (cardHeight + cardGap);
    }
    m_cardSize = {(viewport()->width() - cardGap) / m_columns - cardGap, cardHeight};

    {
        const QScopedValueRollback guard(m_isLayingOut, true);
        QScrollBar& bar = *verticalScrollBar();
        const bool isMaximised = maximisedCard() != nullptr;
        if (isMaximised && !m_scrollToRestore)
            m_scrollToRestore = bar.value();
        bar.setPageStep(height());
        bar.setRange(0, isMaximised ? 0 : std::max(0, top - height()));
        if (!isMaximised && m_scrollToRestore)
            bar.setValue(*std::exchange(m_scrollToRestore, std::nullopt));
    }
    place();
}

QRect CardGrid::boxOf(std::size_t section, int index) const
{
    // The user's own few cards take the room that their row has to spare, up to twice their width.
    const CardSection& owner = m_sections[section];
    const int across = m_cardSize.width() + cardGap;
    const int count = int(owner.cards.size());
    const bool isWidened = owner.id == CardSection::pinnedId && count < m_columns;
    const int pitch = isWidened ? std::min(2 * across, across * m_columns / count) : across;
    const int top = m_placed[section].cardsTop + index / m_columns * (m_cardSize.height() + cardGap);
    return {cardGap + index % m_columns * pitch, top, pitch - cardGap, m_cardSize.height()};
}

void CardGrid::place()
{
    if (!isVisible())
        return;
    std::map<QString, CardFrame*> cards;
    std::map<QString, QWidget*> headings;
    const std::size_t before = m_cards.size();
    const int from = verticalScrollBar()->value();
    const int to = from + viewport()->height();
    const int pitch = m_cardSize.height() + cardGap;
    const Card* maximised = maximisedCard();
    if (maximised)
        placeCard(*maximised, viewport()->rect().adjusted(cardGap, cardGap, -cardGap, -cardGap), cards);

    for (std::size_t section = 0; !maximised && section < m_placed.size(); ++section) {
        const Placed& placed = m_placed[section];
        const std::vector<Card>& members = m_sections[section].cards;
        if (placed.headingTop >= to)
            break;
        if (placed.cardsTop > from && placed.cardsTop > placed.headingTop)
            placeHeading(m_sections[section], placed.headingTop - from, headings);
        const int firstRow = std::max(0, (from - placed.cardsTop + cardGap) / pitch);
        const int lastRow = std::min(placed.rows, (to - placed.cardsTop + pitch - 1) / pitch);
        for (int index = firstRow * m_columns; index < std::min(lastRow * m_columns, int(members.size()));
             ++index)
            placeCard(members[index], boxOf(section, index).translated(0, -from), cards);
    }
    const bool hasNewCards = cards.size() + m_cards.size() > before;
    discard(m_cards);
    discard(m_headings);
    m_cards = std::move(cards);
    m_headings = std::move(headings);
    if (hasNewCards)
        orderTabs();
}

/// Qt would put a new card after all else in the window.
void CardGrid::orderTabs()
{
    QWidgetList parts = viewport()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    std::ranges::sort(parts, {}, [](const QWidget* part) { return std::pair(part->y(), part->x()); });
    QWidget* previous = this;
    for (QWidget* part : std::as_const(parts)) {
        QWidgetList controls = QWidgetList{part} + part->findChildren<QWidget*>();
        // The chart comes before its buttons.
        std::ranges::stable_sort(controls, {}, [](QWidget* control) {
            return qobject_cast<QAbstractButton*>(control) != nullptr;
        });
        for (QWidget* control : std::as_const(controls)) {
            // A card's menus and dialogs are its children too.
            if (control->focusPolicy() & Qt::TabFocus && control->window() == window())
                setTabOrder(std::exchange(previous, control), control);
        }
    }
}

void CardGrid::placeCard(const Card& card, const QRect& box, std::map<QString, CardFrame*>& kept)
{
    const bool isCurves = drawsCurves(card.kind, m_state.spec.options);
    const auto found = m_cards.find(card.id);
    if (found != m_cards.end() && found->second->card() == card
        && (qobject_cast<CurveCard*>(found->second) != nullptr) == isCurves) {
        CardFrame* frame = kept.insert(m_cards.extract(found)).position->second;
        const bool isResized = frame->size() != box.size();
        frame->setGeometry(box);
        if (isResized)
            frame->refresh();
    } else if (!kept.contains(card.id)) {
        CardFrame* frame = isCurves ? new CurveCard(m_state, card) : makeSummaryCard(m_state, card);
        kept[card.id] = frame;
        frame->setParent(viewport());
        frame->setGeometry(box);
        frame->show();
        frame->refresh();
    }
}

void CardGrid::placeHeading(const CardSection& section, int top, std::map<QString, QWidget*>& kept)
{
    auto old = m_headings.extract(section.id);
    auto* heading = old ? static_cast<SectionHeading*>(old.mapped()) : new SectionHeading(viewport());
    if (!old) {
        heading->setFocusPolicy(Qt::TabFocus);
        connect(heading, &QAbstractButton::clicked, this, [this, id = section.id] {
            m_state.edit([&](CurveSpec& spec) { toggleItem(spec.collapsed, id); });
        });
    }
    kept[section.id] = heading;
    heading->display(section, m_state.spec.collapsed.contains(section.id));
    heading->setGeometry(cardGap, top, viewport()->width() - 2 * cardGap, sectionHeadingHeight);
    heading->show();
}

bool CardGrid::scrollTo(const QString& cardId)
{
    if (const Card* maximised = maximisedCard())
        return maximised->id == cardId;
    for (std::size_t section = 0; section < m_placed.size(); ++section) {
        const std::vector<Card>& cards = m_sections[section].cards;
        const auto found = std::ranges::find(cards, cardId, &Card::id);
        if (found == cards.end() || m_placed[section].rows == 0)
            continue;
        const QRect box = boxOf(section, int(found - cards.begin()));
        const int from = verticalScrollBar()->value();
        if (box.top() < from || box.bottom() > from + viewport()->height())
            verticalScrollBar()->setValue(box.top() - cardGap - sectionHeadingHeight);
        return true;
    }
    return false;
}

std::vector<CardFrame*> CardGrid::cardsInView() const
{
    std::vector<CardFrame*> cards;
    cards.reserve(m_cards.size());
    for (const auto& [id, card] : m_cards)
        cards.push_back(card);
    std::ranges::sort(cards, {}, [](const CardFrame* card) { return std::pair(card->y(), card->x()); });
    return cards;
}

void CardGrid::dropCards()
{
    discard(m_cards);
}

void CardGrid::resizeEvent(QResizeEvent*)
{
    layOut();
}

void CardGrid::scrollContentsBy(int, int)
{
    if (!m_isLayingOut)
        place();
}

} // namespace tensorscope
