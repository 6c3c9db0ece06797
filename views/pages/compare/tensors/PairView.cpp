#include "views/pages/compare/tensors/PairView.h"

#include "views/common/OptionsPanel.h"
#include "views/common/WrappingRow.h"
#include "views/heatmap/HeatmapPane.h"

#include <QShortcut>

namespace tensorscope {
namespace {

/// Larger pairs take long enough to read that the last one's pictures must not stay up meanwhile.
constexpr std::int64_t mostElementsAtOnce = 1 << 22;

} // namespace

PairView::PairView(ViewContext& context)
    : m_context(context)
    , m_largest(flatButton(tr("Go to the largest change"),
                           tr("Zoom to the value that changed most, or to the first new NaN"),
                           [this] { goToLargestChange(); }))
    , m_flip(flatButton({}, tr("Flip between A and B (X)"), [this] { flip(); }))
{
    setLayout(vbox({makeHeader(), {m_canvas, 1}}));
    m_canvas->setMinimumHeight(150);
    m_canvas->onOutdated = [this] { arrange(); };

    auto* gestures = new PlotGestures(m_canvas);
    connect(gestures, &PlotGestures::left, this, [this] { m_context.showReadout({}); });
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) {
        const QRectF plot = m_canvas->area();
        if (m_shown.histograms)
            m_context.showReadout(plot.contains(position) ? m_shown.histograms->describeAt(
                                      (position.x() - plot.left()) / plot.width())
                                                          : QString());
    });
    connect(new QShortcut(Qt::Key_X, this), &QShortcut::activated, this, &PairView::flip);
}

QWidget* PairView::makeHeader()
{
    m_note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_details = tabBar(tr("Pictures of the pair"), {tr("Heatmaps"), tr("Flip"), tr("Histograms")},
                       bindSpec(m_context.session, &CompareSpec::detail).set);
    m_details->setUsesScrollButtons(false);
    m_name->setMinimumWidth(160);
    return new WrappingRow(hbox({m_name, {m_note, 1}}, {10, 2, 8, 2}, 8),
                           hbox({m_flip, m_largest, m_details}, {0, 0, 6, 0}, 8));
}

HeatmapPane* PairView::makePane()
{
    auto* pane = new HeatmapPane(m_context.activity, m_canvas);
    pane->setMinimumSize(0, 0);
    pane->hide();
    connect(pane, &HeatmapPane::zoomAsked, this, [this](const std::optional<QRectF>& zoom) {
        editFraming([&](Framing& framing) { framing.zoom = zoom; });
    });
    connect(pane, &HeatmapPane::cellClicked, this, [this, pane](const Cell& cell) {
        const Shape index = pane->scene()->heatmap->arranged().indexOf(cell);
        editFraming([&](Framing& framing) { framing.toggleMark(index); });
    });
    connect(pane, &HeatmapPane::cellHovered, this,
            [this, pane](const std::optional<Cell>& cell) { hover(pane, cell); });
    connect(pane, &HeatmapPane::failed, this, [this](const Error& error) {
        if (error.kind() != Error::Kind::Cancelled)
            showPictures({.message = sentence(error)});
    });
    return pane;
}

void PairView::arrange()
{
    Figure histograms;
    if (m_shown.histograms)
        addHistograms(histograms, *m_shown.histograms, Theme::of(this));
    m_canvas->setFigure(std::move(histograms), m_shown.message);
    const std::array<QRectF, 3> areas = pairAreas(m_shown.scenes, m_canvas->rect());
    for (std::size_t index = 0; index < m_panes.size(); ++index) {
        const HeatmapScenePointer& scene = m_shown.scenes[index];
        if (scene)
            m_panes[index]->setGeometry(areas[index].toRect());
        m_panes[index]->setScene(scene);
        m_panes[index]->setVisible(scene != nullptr);
        m_panes[index]->setAccessibleName(scene ? scene->title : QString());
    }
}

void PairView::follow(const std::shared_ptr<const Comparison>& comparison, const ComparedPair* pair)
{
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const auto look = m_context.workspace().spec<PairLook>();
    m_pair = pair ? std::optional(*pair) : std::nullopt;
    m_name->setText(pair ? pair->either().label : QString());
    m_note->setText(pair ? pairNote(*pair) : QString());
    m_note->setToolTip(plainTip(m_note->text()));
    m_largest->setVisible(spec.detail != CompareSpec::Detail::Histograms);
    m_largest->setEnabled(pair && pair->hasMeasures() && pair->difference->worstAt());
    m_flip->setVisible(spec.detail == CompareSpec::Detail::Flip && pair && pair->a && pair->b);
    m_flip->setText(spec.showsB ? tr("Show A") : tr("Show B"));
    showTabs(*m_details, int(spec.detail));

    if (!pair) {
        forget();
        const bool isFillingIn = comparison->count(PairStatus::Pending) > 0;
        return showPictures(
            {.message = isFillingIn ? tr("Comparing… Click a row to see it now.") : QString()});
    }
    const Source source{pair->a, pair->b, look.framingFor(pair->either().tensor.shape()).axes};
    if (const Request request{source, look.heatmap, spec.detail, spec.showsB}; request != m_feed.request())
        load(comparison, request);
    else if (!m_feed.isRunning())
        m_shown.pair = *pair;
    showFraming();
}

void PairView::load(const std::shared_ptr<const Comparison>& comparison, const Request& request)
{
    Pictures wanted{.source = std::get<Source>(request), .pair = *m_pair};
    if (wanted.source == m_shown.source)
        wanted.heatmaps = m_shown.heatmaps;
    else if (m_pair->either().tensor.size() > mostElementsAtOnce && m_pair->a != m_shown.pair.a)
        showPictures({.message = tr("Reading %1…").arg(m_pair->name)});

    const auto work = [wanted, comparison, spec = m_context.workspace().spec<CompareSpec>(),
                       look = std::get<HeatmapSpec>(request)](const Task& task) {
        Pictures pictures = wanted;
        if (std::ranges::all_of(pictures.heatmaps, [](const auto& heatmap) { return !heatmap; }))
            pictures.heatmaps = pairHeatmaps(pictures.pair, std::get<2>(pictures.source), task);
        pictures.scenes = pairScenes(pictures.heatmaps, *comparison, spec, look, task);
        if (spec.detail == CompareSpec::Detail::Histograms)
            pictures.histograms = pairHistograms(pictures.heatmaps, *comparison, look, task);
        return pictures;
    };
    m_feed.want(request, work, [this](Result<Pictures> pictures) {
        showPictures(pictures ? std::move(*pictures) : Pictures{.message = sentence(pictures.error())});
    });
}

void PairView::showPictures(Pictures pictures)
{
    m_shown = std::move(pictures);
    m_hovered.reset();
    arrange();
    showFraming();
    emit picturesChanged();
}

Arrangement PairView::arrangement() const
{
    const HeatmapPointer& first = m_shown.heatmaps[0] ? m_shown.heatmaps[0] : m_shown.heatmaps[1];
    return first ? first->arranged().arrangement() : Arrangement();
}

void PairView::arrangeAs(const Arrangement& axes)
{
    if (const Result<void> fits =
            attempt([&] { requireArrangement(axes, m_shown.pair.either().tensor.shape()); });
        !fits) {
        m_context.showMessage(sentence(fits.error()));
        return emit picturesChanged();
    }
    editFraming([&](Framing& framing) { framing.rearrange(arrangement(), axes); });
}

void PairView::showFraming()
{
    if (!shownPair())
        return;
    const Framing framing =
        m_context.workspace().spec<PairLook>().framingFor(m_shown.pair.either().tensor.shape());
    for (HeatmapPane* pane : m_panes) {
        pane->setZoom(framing.zoom);
        if (pane->scene())
            pane->setMark(m_hovered ? m_hovered : pane->scene()->heatmap->arranged().shownCell(framing.mark));
    }
}

void PairView::editFraming(const std::function<void(Framing&)>& edit)
{
    if (!shownPair())
        return;
    const Shape& shape = m_shown.pair.either().tensor.shape();
    m_context.session.editSpec<PairLook>([&](PairLook& look) { edit(look.framingToEdit(shape)); });
}

void PairView::hover(const HeatmapPane* pane, const std::optional<Cell>& cell)
{
    // Heatmaps of two shapes have no cells in common.
    const bool areLinked = m_shown.heatmaps[2] != nullptr;
    m_hovered = areLinked ? cell : std::nullopt;
    showFraming();
    if (!cell) {
        m_readoutJob.cancel();
        return m_context.showReadout({});
    }
    const auto read = [heatmaps = m_shown.heatmaps, own = pane->scene()->heatmap, areLinked,
                       cell = *cell](const Task& task) {
        const QStringList names{"A", "B", "B − A"};
        QString text = own->arranged().indexText(cell);
        for (qsizetype index = 0; index < names.size(); ++index) {
            if (areLinked || heatmaps[index] == own)
                text += "   " + names[index] + " = " + heatmaps[index]->arranged().valueText(cell, task);
        }
        return text;
    };
    m_readoutJob.start(read, [this](const Result<QString>& text) {
        m_context.showReadout(text ? *text : text.error().message());
    });
}

void PairView::goToLargestChange()
{
    const HeatmapPane* pane = m_panes.front();
    if (!pane->scene() || m_feed.isRunning() || !m_pair->difference || !m_pair->difference->worstAt())
        return;
    const Shape index = unravel(*m_pair->difference->worstAt(), m_pair->a->tensor.shape());
    const ArrangedTensor& arranged = pane->scene()->heatmap->arranged();

    // Sliders go to the element, and a reduced axis becomes such a slider; the cells stay where they are.
    Arrangement axes = arranged.arrangement();
    Shape inPicture = index;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axes[axis].role == AxisRole::Slider
            || arranged.tensor().shape()[axis] != m_pair->a->tensor.shape()[axis]) {
            inPicture[axis] = axes[axis].index;
            axes[axis] = {AxisRole::Slider, index[axis]};
        }
    }
    editFraming([&](Framing& framing) {
        if (axes != arranged.arrangement())
            framing.axes = axes;
        framing.zoom = pane->zoomAround(arranged.cellOf(inPicture));
        framing.mark = index;
    });
}

void PairView::flip()
{
    m_context.session.editSpec<CompareSpec>([](CompareSpec& spec) {
        if (std::exchange(spec.detail, CompareSpec::Detail::Flip) == CompareSpec::Detail::Flip)
            spec.showsB = !spec.showsB;
    });
}

void PairView::fit()
{
    editFraming([](Framing& framing) { framing.zoom.reset(); });
}

} // namespace tensorscope
