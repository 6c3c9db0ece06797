#include "views/pages/tensor/TensorOptions.h"

#include "model/core/Numbers.h"
#include "model/heatmap/StepTrace.h"
#include "model/tensor/Slicing.h"
#include "views/common/Widgets.h"
#include "views/heatmap/AxisControls.h"
#include "views/plot/HistogramStrip.h"

namespace tensorscope {
namespace {

constexpr std::array rangePercentiles{0.0, 0.1, 1.0, 5.0};

} // namespace

TensorOptions::TensorOptions(ViewContext& context, OptionsPanel& panel)
    : QObject(&panel)
    , m_context(context)
    , m_panel(panel)
{
    addViewChoice();
    addAxesSection();
    addTraceChoice();
    addColorSection();
    addStatisticsSection();
    showTensor(nullptr, nullptr, false);
}

void TensorOptions::addViewChoice()
{
    m_panel.addRow(tr("Show as"), m_view);
    connect(m_view, &QComboBox::activated, this, [this](int index) {
        m_context.session.editSpec<TensorSpec>([&](TensorSpec& spec) {
            spec.view = m_views[index] == m_usualView ? std::nullopt : std::optional(m_views[index]);
            spec.showsTable = index == 1;
        });
    });
}

void TensorOptions::showViews(const TensorChoice::Loaded& loaded, TensorView view)
{
    const QStringList titles{tr("Heatmap"), tr("Spectrum"), tr("Projection"), tr("3D")};
    m_usualView = resolvedView({}, loaded, m_context.snapshot());
    m_views = viewsOf(loaded);
    QStringList items;
    for (const TensorView offered : m_views)
        items << titles[int(offered)];
    m_views.insert(m_views.begin(), TensorView::Heatmap);
    items.insert(1, tr("Table"));
    setChoices(*m_view, items);
    const bool isTable = view == TensorView::Heatmap && m_context.workspace().spec<TensorSpec>().showsTable;
    m_view->setCurrentIndex(isTable ? 1 : int(items.indexOf(titles[int(view)])));
}

void TensorOptions::addAxesSection()
{
    QLabel* heading = m_panel.addSection(tr("Axes"));
    m_axes = new AxisControls;
    m_panel.addRow({}, m_axes);
    connect(m_axes, &AxisControls::arrangementAsked, this, [this](const Arrangement& axes) {
        emit framingAsked([&](Framing& framing) { framing.rearrange(m_axes->arrangement(), axes); });
    });

    const auto getSlice = [this] {
        return m_context.workspace().spec<TensorSpec>().framingFor(m_shape).slice;
    };
    const auto setSlice = [this](const QString& text) {
        parseSlice(text, m_shape);
        emit framingAsked([&](Framing& framing) { framing = {.slice = text.trimmed()}; });
    };
    m_slice =
        m_panel.addText(tr("Slice"), "0, :, 10:20", {getSlice, setSlice}, tr("A NumPy index, applied first"));
    m_axisRows = {heading, m_axes};
}

void TensorOptions::addTraceChoice()
{
    const Binding<QString> trace = bindSpec(m_context.session, &TensorSpec::trace);
    const Binding<int> traceIndex{[trace] { return int(traceNames().indexOf(trace.get())) + 1; },
                                  [trace](int index) { trace.set(traceNames().value(index - 1)); }};
    m_trace = m_panel.addChoice(tr("Over steps"),
                                {tr("No plot"), tr("Clicked cell"), tr("Mean"), tr("Std"), tr("Min"),
                                 tr("Max"), tr("Norm"), tr("Zeros"), tr("NaN and Inf")},
                                traceIndex, tr("Plot one number of this tensor at every step"));
}

Binding<int> TensorOptions::rangeModeBinding()
{
    const auto get = [](const TensorSpec& spec) {
        const auto preset =
            std::ranges::find(rangePercentiles, spec.heatmap.percentile) - rangePercentiles.begin();
        return int(spec.heatmap.range                      ? std::ssize(rangePercentiles)
                   : preset < std::ssize(rangePercentiles) ? preset
                                                           : -1);
    };
    return bindWith<TensorSpec>(m_context.session, get, [this](TensorSpec& spec, int mode) {
        const bool isLocked = mode == std::ssize(rangePercentiles);
        spec.heatmap.range = isLocked ? std::optional(m_colorRange) : std::nullopt;
        spec.heatmap.percentile = isLocked ? 0 : rangePercentiles[mode];
    });
}

void TensorOptions::addColorSection()
{
    Session& session = m_context.session;
    const auto bind = [&session](auto member) { return bindSpec(session, &TensorSpec::heatmap, member); };
    m_numberRows << m_panel.addSection(tr("Colour"));
    m_numberRows << m_panel.addChoice(tr("Map"), colorMapLabels(), bind(&HeatmapSpec::colorMap),
                                      tr("Automatic is diverging about zero for signed data, else viridis"));
    m_numberRows << m_panel.addChoice(tr("Scale"), scaleKindLabels(), bind(&HeatmapSpec::scale));
    m_numberRows << m_panel.addChoice(
        tr("Range"), {tr("All values"), tr("0.1 to 99.9 %"), tr("1 to 99 %"), tr("5 to 95 %"), tr("Locked")},
        rangeModeBinding(), tr("A locked range stays as it is from step to step"));
    m_histogram = new HistogramStrip(tr("Histogram"));
    m_panel.addRow(
        {}, m_histogram,
        tr("The values shown, with counts on a log scale. Drag to set the range; double-click to reset it."));
    connect(m_histogram, &HistogramStrip::rangeAsked, this, bind(&HeatmapSpec::range).set);
    m_numberRows << m_histogram;
    m_numberRows << m_panel.addText(tr("Limits"), tr("low, high"), bindField<TensorSpec>(session, "range"));

    m_tileRows << m_panel.addCheck(tr("A range for each tile"), bind(&HeatmapSpec::isPerTile));
    m_tileRows << m_panel.addChoice(tr("Sort tiles"),
                                    {tr("By index"), tr("By mean"), tr("By maximum"), tr("By std"),
                                     tr("By norm"), tr("By zeros"), tr("By NaN and Inf")},
                                    bind(&HeatmapSpec::order));
}

void TensorOptions::addStatisticsSection()
{
    m_statistics =
        m_panel.addReadings(tr("Statistics"), {tr("Count"), tr("Min"), tr("Max"), tr("Mean"), tr("Std"),
                                               tr("Norm"), tr("Zeros"), tr("NaN, Inf")});
    m_dead = m_panel.addReading(tr("Dead tiles"));
    m_dead->setToolTip(tr("Channels or filters that hold nothing but zeros"));
    m_tileRows << m_dead;

    const auto buttonFor = [this](const QString& text, const QString& tip, Extremum extremum) {
        QToolButton* button = flatButton(text, tip, [this, extremum] { emit extremumAsked(extremum); });
        button->setAutoRaise(false);
        button->setAccessibleName(tip);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        return button;
    };
    m_toNonFinite = buttonFor(tr("NaN"), tr("Go to the first NaN or Inf"), Extremum::FirstNonFinite);
    QWidget* buttons =
        widgetWith(hbox({{m_toNonFinite, 1},
                         {buttonFor(tr("Max"), tr("Go to the maximum"), Extremum::Maximum), 1},
                         {buttonFor(tr("Min"), tr("Go to the minimum"), Extremum::Minimum), 1}},
                        {}, 4));
    m_panel.addRow(tr("Go to"), buttons);
    m_numberRows << m_statistics << buttons;
}

void TensorOptions::showTensor(const TensorChoice::Loaded* loaded, const ArrangedTensor* arranged,
                               bool hasSteps, TensorView view)
{
    const bool hasNumbers = loaded && loaded->tensor.isNumeric() && loaded->tensor.size() > 0;
    const bool isNumeric = hasNumbers && view == TensorView::Heatmap;
    if (hasNumbers)
        showViews(*loaded, view);
    m_panel.setRowVisible(m_view, hasNumbers);
    m_shape = loaded ? loaded->tensor.shape() : Shape();
    const Framing framing = m_context.workspace().spec<TensorSpec>().framingFor(m_shape);
    if (!m_slice->isModified())
        m_slice->setText(framing.slice);
    if (const Result<Tensor> part =
            attempt([&] { return sliced(loaded ? loaded->tensor : Tensor(), framing.slice); })) {
        const Arrangement fallback = arranged ? arranged->arrangement() : Arrangement(part->shape().size());
        m_axes->display(part->shape(), framing.axes.value_or(fallback));
    }
    m_panel.setRowsVisible(m_axisRows, !m_shape.empty() && view == TensorView::Heatmap);
    m_panel.setRowVisible(m_slice,
                          !m_shape.empty() && (view != TensorView::Mesh || loaded->kind != SeriesKind::Mesh));
    m_panel.setRowsVisible(m_numberRows, isNumeric);
    m_panel.setRowsVisible(m_tileRows, isNumeric && arranged && arranged->tiles() > 1);
    m_panel.setRowVisible(m_trace, isNumeric && hasSteps);
}

void TensorOptions::showColors(const ColorScale& colors)
{
    m_colorRange = colors.scale().range();
    m_histogram->setRange(colors.scale().range(), colors);
}

void TensorOptions::showHistogram(ValueHistogram histogram)
{
    if (histogram.range.isEmpty())
        histogram.counts.clear();
    m_histogram->setCounts(std::move(histogram.counts), ValueScale(histogram.range));
}

void TensorOptions::showStatistics(const std::optional<Statistics>& statistics, DType dtype,
                                   const Heatmap* heatmap)
{
    QStringList texts(m_statistics.size(), QStringLiteral("…"));
    if (statistics) {
        const Statistics& all = *statistics;
        const auto ifDefined = [&](const QString& text) {
            return all.finite() > 0 ? text : QStringLiteral("–");
        };
        const QString zeroShare =
            roundedText(100 * double(all.zeros) / double(std::max<std::int64_t>(all.count, 1)), 3);
        texts =
            QStringList{groupedText(all.count),
                        ifDefined(valueText(dtype, all.min)),
                        ifDefined(valueText(dtype, all.max)),
                        ifDefined(roundedText(double(all.mean), 6)),
                        ifDefined(roundedText(all.deviation(), 6)),
                        ifDefined(roundedText(all.norm(), 6)),
                        all.zeros == 0 ? "0" : QString("%1 (%2 %)").arg(groupedText(all.zeros), zeroShare),
                        groupedText(all.nan) + ",  " + groupedText(all.inf)};
    }
    setReadings(m_statistics, texts);
    m_toNonFinite->setEnabled(!statistics || statistics->finite() < statistics->count);
    if (heatmap)
        m_dead->setText(
            tr("%1 of %2").arg(groupedText(heatmap->deadTiles()), groupedText(heatmap->arranged().tiles())));
}

} // namespace tensorscope
