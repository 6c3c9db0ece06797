#pragma once

#include "model/core/Feed.h"
#include "model/curves/summaries/LoggedValues.h"
#include "views/common/GlyphButton.h"
#include "views/common/Widgets.h"
#include "views/pages/curves/CardFrame.h"

#include <QGridLayout>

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

        bool operator==(const Request&) const = default;
    };

    /// Calls start() or loadEach().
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

    /// For panels that each show one run's values. `convert` runs in the background, and may add a note to
    /// them; the run's panel displays what it gives.
    template <class Panel, class Shown>
    void loadEach(const Request& request, Shown (*convert)(LoggedValues&, const Task&))
    {
        using Loaded = std::pair<std::vector<LoggedValues>, std::vector<Shown>>;
        const auto read = [request, convert](const Task& task) {
            const auto page = std::span(request.runs).subspan(request.first, request.count);
            Loaded loaded{loggedValuesAt({page.begin(), page.end()}, request.spec.tags.front(), request.kind,
                                         request.spec.step, task),
                          {}};
            for (LoggedValues& values : loaded.first)
                loaded.second.push_back(convert(values, task));
            return loaded;
        };
        start(request, read, [this](Loaded loaded) {
            describe(loaded.first);
            for (std::size_t index = 0; index < panelCount(); ++index)
                panel<Panel>(index).display(std::move(loaded.second[index]));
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
    QGridLayout* m_grid = new QGridLayout;
    int m_columns = 0;
    std::vector<Placed> m_panels;
    StepSlider* m_slider;
    QLabel* m_pageText = mutedLabel();
    GlyphButton* m_previous = new GlyphButton(GlyphButton::Glyph::Previous, tr("Previous runs"));
    GlyphButton* m_next = new GlyphButton(GlyphButton::Glyph::Next, tr("Next runs"));
    std::size_t m_first = 0;

    Feed<Request> m_feed{state().view.activity, tr("Reading summaries"), FeedPace::AfterDelivery};
};

} // namespace tensorscope
