#include "views/pages/curves/summaries/RidgePainter.h"
#include "views/pages/curves/summaries/SummaryCards.h"
#include "views/plot/PlotGestures.h"

namespace tensorscope {
namespace {

class RidgeCard : public RunPanelsCard {
public:
    RidgeCard(PageState& state, const Card& card)
        : RunPanelsCard(state, card, {160, 190})
    {
    }

private:
    void load(const Request& request) override
    {
        const auto read = [source = m_source, request](const Task& task) {
            return source->picture(request.runs, request.spec, task, request.first, request.count);
        };
        start(request, read, [this](RidgePicture picture) { display(std::move(picture)); });
    }

    QWidget* makePanel() override
    {
        const std::size_t index = panelCount();
        auto* plot = new PlotWidget;
        plot->setAccessibleName(tr("Histograms of %1").arg(card().title()));
        const auto overlay = [this, index](QPainter& painter, const QRectF& area, const Theme& theme) {
            for (const Ridge& ridge : m_picture.panels[index].ridges) {
                if (&ridge == m_hovered)
                    paintRidgeOutline(painter, area, m_picture, ridge, theme.accent);
            }
        };
        plot->setOverlay(overlay);

        const auto under = [this, plot, index](QPointF point) {
            return &ridgeAt(plot->area(), m_picture, m_picture.panels[index], point);
        };
        PlotGestures* gestures = addZoomGestures(plot, false);
        connect(gestures, &PlotGestures::hovered, this,
                [=, this](QPointF point) { hover(index, under(point)); });
        connect(gestures, &PlotGestures::left, this, [=, this] { hover(index, nullptr); });
        connect(gestures, &PlotGestures::clicked, this,
                [=, this](QPointF point) { state().pick(card(), runOf(index).address, under(point)->step); });
        return plot;
    }

    void display(RidgePicture picture)
    {
        m_hovered = nullptr;
        m_picture = std::move(picture);
        setNotes(m_picture.notes);
        for (std::size_t index = 0; index < panelCount(); ++index) {
            panel<PlotWidget>(index).setFigure(
                figureOf(ridgePlot(m_picture, m_picture.panels[index], false)));
            hover(index, nullptr);
        }
    }

    void hover(std::size_t index, const Ridge* ridge)
    {
        if (index >= panelCount() || index >= m_picture.panels.size())
            return;
        const RidgePanel& shown = m_picture.panels[index];
        const Step step = ridge ? ridge->step : std::ranges::find_if(shown.ridges, &Ridge::isAtCursor)->step;
        setCaption(index, stepText(step, shown.unit));
        if (ridge)
            state().view.showReadout(shown.run.label + "   " + stepText(step, shown.unit) + "   "
                                     + ridge->summary);
        if (std::exchange(m_hovered, ridge) != ridge)
            panel<PlotWidget>(index).update();
    }

    std::shared_ptr<RidgeSource> m_source = std::make_shared<RidgeSource>();
    RidgePicture m_picture;
    /// Points into the picture.
    const Ridge* m_hovered = nullptr;
};

} // namespace

CardFrame* makeRidgeCard(PageState& state, const Card& card)
{
    return new RidgeCard(state, card);
}

} // namespace tensorscope
