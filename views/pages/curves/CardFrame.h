#pragma once

#include "views/common/Banner.h"
#include "views/common/GlyphButton.h"
#include "views/pages/curves/PageState.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

class PlotGestures;

/// One card of the grid: a heading with its buttons, a body, and notes. It exists only while it is in view.
class CardFrame : public QWidget {
    Q_OBJECT

public:
    CardFrame(PageState& state, Card card);

    const Card& card() const { return m_card; }
    /// Follows the page's state. It starts a job only if something that the job reads has changed.
    void refresh();
    /// Undoes any zooming that the spec does not hold.
    virtual void fit() { }

protected:
    virtual void refreshBody() = 0;
    /// Entries for the card's menu. `position` is where in the card it was asked for, if by the pointer.
    virtual void fillMenu(QMenu&, std::optional<QPoint> /*position*/) { }

    PageState& state() const { return m_state; }
    bool isMaximised() const { return m_state.spec.maximised == m_card.id; }
    QBoxLayout& body() const { return *m_body; }
    void addToHeading(QWidget* widget);
    void setNotes(const QStringList& notes);
    /// Shows the result's error, or clears an earlier one. Gives whether there is a value.
    template <class T>
    bool accept(const Result<T>& result)
    {
        result ? m_banner->clear() : m_banner->showProblem(result.error());
        return result.has_value();
    }

    /// The wheel scrolls the page, unless this card has been clicked, or Ctrl is held, or nothing can scroll.
    PlotGestures* addGestures(QWidget* plot);
    /// Also makes those gestures change this card's zoom in the spec.
    PlotGestures* addZoomGestures(PlotWidget* plot, bool zoomsY);
    /// With margins that make the plots of a column of cards line up.
    static Figure figureOf(Panel panel);

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void showMenu(QPoint globalPosition, std::optional<QPoint> position);
    bool canPageScroll() const;

    PageState& m_state;
    Card m_card;
    QBoxLayout* m_heading;
    QBoxLayout* m_body = vbox();
    GlyphButton* m_pin = new GlyphButton(GlyphButton::Glyph::Pin, tr("Pin"));
    GlyphButton* m_maximise = new GlyphButton(GlyphButton::Glyph::Maximise, tr("Maximise"));
    Banner* m_banner = new Banner;
    QLabel* m_notes = elidedNote();
};

} // namespace tensorscope
