#pragma once

#include "views/pages/curves/CardFrame.h"

#include <QAbstractScrollArea>

namespace tensorscope {

/// Sections of cards that scroll. Only the cards and headings in view exist as widgets.
class CardGrid : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit CardGrid(PageState& state);

    void setSections(std::vector<CardSection> sections);
    const std::vector<CardSection>& sections() const { return m_sections; }
    /// Follows the page's state, and has each card do so.
    void refresh();
    /// Gives false if there is no such card, or its section is collapsed.
    bool scrollTo(const QString& cardId);
    /// In reading order.
    std::vector<CardFrame*> cardsInView() const;
    /// Stops their work. They come back with the next refresh().
    void dropCards();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int across, int down) override;

private:
    /// Where a section's heading and cards are, from the top of all.
    struct Placed {
        int headingTop;
        int cardsTop;
        int rows;
    };

    void layOut();
    void place();
    void orderTabs();
    void placeCard(const Card& card, const QRect& box, std::map<QString, CardFrame*>& kept);
    void placeHeading(const CardSection& section, int top, std::map<QString, QWidget*>& kept);
    QRect boxOf(std::size_t section, int index) const;
    const Card* maximisedCard() const;

    PageState& m_state;
    std::vector<CardSection> m_sections;
    std::vector<Placed> m_placed;
    int m_columns = 1;
    QSize m_cardSize;
    /// Where the grid was before a card was maximised.
    std::optional<int> m_scrollToRestore;
    bool m_isLayingOut = false;
    std::map<QString, CardFrame*> m_cards;
    std::map<QString, QWidget*> m_headings;
};

} // namespace tensorscope
