#include "views/pages/compare/tensors/PairView.h"

#include "views/common/Widgets.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/compare/tensors/PairCanvas.h"

#include <QShortcut>
#include <QTabBar>
#include <QToolButton>

namespace tensorscope {
namespace {

/// Larger pairs take long enough to read that the last one's pictures must not stay up meanwhile.
constexpr std::int64_t mostElementsAtOnce = 1 << 22;

QToolButton* flatButton(const QString& text, const QString& tip)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tip);
    button->setAutoRaise(true);
    return button;
}

} // namespace

PairView::PairView(ViewContext& context)
    : m_context(context)
    , m_name(new ElidedLabel)
    , m_note(new ElidedLabel)
    , m_largest(flatButton(tr("Go to the largest change"),
                           tr("Zoom to the value that changed most, or to the first new NaN")))
    , m_flip(flatButton({}, tr("Flip between A and B (X)")))
    , m_details(new QTabBar)
    , m_canvas(new PairCanvas(context))
    , m_feed(context.activity, tr("Reading the pair"))
    , m_readoutJob(context.activity, tr("Reading a value"))
{
    QVBoxLayout* layout = tightColumn(this);
    layout->addLayout(makeHeader());
    layout->addWidget(m_canvas, 1);
    for (HeatmapPane* pane : m_canvas->panes())
        connectPane(pane);
    connect(m_largest, &QToolButton::clicked, this, &PairView::goToLargestChange);
    connect(m_flip, &QToolButton::clicked, this, &PairView::flip);
    connect(new QShortcut(Qt::Key_X, this), &QShortcut::activated, this, &PairView::flip);
}

QLayout* PairView::makeHeader()
{
    m_name->setFont(figureFont(13, QFont::DemiBold));
    m_note->setForegroundRole(QPalette::PlaceholderText);
    m_note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_details->setAccessibleName(tr("Pictures of the pair"));
    m_details->setExpanding(false);
    m_details->setDrawBase(false);
    m_details->setUsesScrollButtons(false);
    for (const QString& title : {tr("Heatmaps"), tr("Flip"), tr("Histograms")})
        m_details->addTab(title);
    connect(m_details, &QTabBar::currentChanged, this, [this](int index) {
        m_context.session.editSpec<CompareSpec>(
            [index](CompareSpec& spec) { spec.detail = CompareSpec::Detail(index); });
    });

    QHBoxLayout* header = tightRow();
    header->setContentsMargins(10, 0, 6, 0);
    header->setSpacing(8);
    header->addWidget(m_name);
    header->addWidget(m_note, 1);
    header->addWidget(m_flip);
    header->addWidget(m_largest);
    header->addWidget(m_details);
    return header;
}

void PairView::connectPane(HeatmapPane* pane)
{
    connect(pane, &HeatmapPane::zoomAsked, this, [this](const std::optional<QRectF>& zoom) {
        editFraming([&](Framing& framing) { framing.zoom = zoom; });
    });
    connect(pane, &HeatmapPane::cellClicked, this, [this, pane](const Cell& cell) {
        const Shape index = pane->scene()->heatmap->arranged().indexOf(cell);
        editFraming([&](Framing& framing) {
            framing.mark = framing.mark == index ? std::nullopt : std::optional(index);
        });
    });
    connect(pane, &HeatmapPane::cellHovered, this,
            [this, pane](const std::optional<Cell>& cell) { hover(pane, cell); });
    connect(pane, &HeatmapPane::failed, this, [this](const Error& error) {
        if (error.kind() != Error::Kind::Cancelled)
            showPictures({}, sentence(error));
    });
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
    const QSignalBlocker quiet(m_details);
    m_details->setCurrentIndex(int(spec.detail));

    if (!pair) {
        forget();
        const bool isFillingIn = comparison->count(PairStatus::Pending) > 0;
        return showPictures({}, isFillingIn ? tr("Comparing… Click a row to see it now.") : QString());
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
        showPictures({}, tr("Reading %1…").arg(m_pair->name));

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
        if (pictures)
            showPictures(std::move(*pictures), {});
        else
            showPictures({}, sentence(pictures.error()));
    });
}

void PairView::showPictures(Pictures pictures, const QString& message)
{
    m_shown = std::move(pictures);
    m_hovered.reset();
    m_canvas->setPictures(m_shown.scenes, m_shown.histograms, message);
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
    const bool keepsRoles = std::ranges::equal(axes, arrangement(), {}, &AxisUse::role, &AxisUse::role);
    if (const Result<void> fits =
            attempt([&] { requireArrangement(axes, m_shown.pair.either().tensor.shape()); });
        !fits) {
        m_context.showMessage(sentence(fits.error()));
        return emit picturesChanged();
    }
    editFraming([&](Framing& framing) {
        framing.axes = axes;
        if (!keepsRoles)
            framing.zoom.reset();
    });
}

void PairView::showFraming()
{
    if (!shownPair())
        return;
    const Framing framing =
        m_context.workspace().spec<PairLook>().framingFor(m_shown.pair.either().tensor.shape());
    for (HeatmapPane* pane : m_canvas->panes()) {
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
    m_context.session.editSpec<PairLook>([&](PairLook& look) {
        look.framing = look.framingFor(shape);
        look.framedShape = shape;
        edit(look.framing);
    });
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
    const HeatmapPane* pane = m_canvas->panes().front();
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

void PairView::pause()
{
    m_feed.pause();
}

void PairView::forget()
{
    m_feed.forget();
}

} // namespace tensorscope
