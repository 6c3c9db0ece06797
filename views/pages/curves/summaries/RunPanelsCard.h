#pragma once

#include "model/core/Feed.h"
#include "model/curves/summaries/LoggedValues.h"
#include "views/pages/curves/CardFrame.h"

class QGridLayout;

namespace tensorscope {

class RunCaption;
class StepSlider;

/// A card with a panel for each run, at the step cursor. Runs that do not fit are on further pages.
class RunPanelsCard : public CardFrame {
    Q_OBJECT

public:
    RunPanelsCard(PageState& state, const Card& card, QSize leastPanelSize);

protected:
    struct Request {
        /// Those that have the tag.
        ShownRuns runs;
        ChartSpec spec;
        SeriesKind kind = SeriesKind::Tensor;
        /// The runs on this page.
        std::size_t first = 0;
        std::size_t count = 0;
        int columns = 1;
        const Theme* theme = nullptr;

        /// Reads the files.
        std::vector<LoggedValues> load(const Task& task) const;
        bool operator==(const Request&) const = default;
    };

    /// Calls start().
    virtual void load(const Request& request) = 0;
    virtual QWidget* makePanel() = 0;

    /// `work(task)` runs in the background, and `display` is given its value.
    template <class Work, class Display>
    void start(const Request& request, Work work, Display display)
    {
        m_feed.want(request, std::move(work), [this, request, display](auto result) {
            if (accept(result)) {
                arrangePanels(request);
                display(std::move(*result));
            }
            refreshBody();
        });
    }

    /// One for each run of the page that was last loaded.
    template <class Panel>
    Panel& panel(std::size_t index) const
    {
        return *static_cast<Panel*>(m_panels[index].content);
    }
    std::size_t panelCount() const { return m_panels.size(); }
    const ShownRun& runOf(std::size_t index) const { return m_panels[index].run; }
    void setCaption(std::size_t index, const QString& note);
    /// Sets the panels' captions to their steps, and the card's notes to theirs.
    void describe(const std::vector<LoggedValues>& values);

    void refreshBody() override;

private:
    struct Placed {
        QWidget* box;
        RunCaption* caption;
        QWidget* content;
        ShownRun run;
    };

    void arrangePanels(const Request& request);

    QSize m_leastPanelSize;
    QGridLayout* m_grid;
    int m_columns = 0;
    std::vector<Placed> m_panels;
    StepSlider* m_slider;
    QLabel* m_pageText;
    GlyphButton* m_previous;
    GlyphButton* m_next;
    std::size_t m_first = 0;

    Feed<Request> m_feed;
};

} // namespace tensorscope
