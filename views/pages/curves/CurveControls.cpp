#include "views/pages/curves/CurveControls.h"

#include "model/core/Numbers.h"
#include "views/common/Widgets.h"

#include <QRegularExpressionValidator>

namespace tensorscope {
namespace {

/// Closer towards 1, where long runs need it.
constexpr std::array smoothingStops{0.0,  0.2,  0.4,  0.5,  0.6,  0.7,   0.8,   0.85,  0.9,
                                    0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999, 0.9999};

/// `after` tidies what the change has made stale.
template <class T>
auto bindOption(
    PageState& state, T CurveOptions::*member, void (*after)(CurveSpec&) = [](CurveSpec&) {})
{
    using Value = std::conditional_t<std::is_enum_v<T>, int, T>;
    const auto set = [member, after](CurveSpec& spec, const Value& value) {
        spec.options.*member = T(value);
        after(spec);
    };
    return bindWith<CurveSpec>(
        state.view.session, [member](const CurveSpec& spec) { return Value(spec.options.*member); }, set);
}

} // namespace

CurveControls::CurveControls(PageState& state, OptionsPanel& panel)
    : QObject(&panel)
    , m_state(state)
    , m_panel(panel)
{
    panel.addSection(tr("Curves"));
    addSmoothing();
    addAxes();
    panel.addSection(tr("Runs"));
    m_sweep->addRunOptions();
    m_band = m_panel.addChoice(tr("Band"), {tr("± deviation"), tr("± standard error"), tr("Min to max")},
                               bindOption(m_state, &CurveOptions::band));

    Session& session = state.view.session;
    panel.addSection(tr("Layout"));
    panel.addChoice(tr("Charts"), {tr("Small"), tr("Medium"), tr("Large")},
                    bindSpec(session, &CurveSpec::cardSize));
    const auto dropHistogramZooms = [](CurveSpec& spec) {
        std::erase_if(spec.zooms, [](const auto& item) {
            return item.first.startsWith(Card::of(SeriesKind::Histogram, {}).id);
        });
    };
    m_histograms = panel.addChoice(tr("Histograms"), {tr("Ridges"), tr("Bands")},
                                   bindOption(state, &CurveOptions::histograms, dropHistogramZooms),
                                   tr("Each step's outline, or percentiles over the steps"));

    panel.addCheck(tr("Link zoom and pointer"), negated(bindSpec(session, &CurveSpec::isUnlinked)),
                   tr("All charts show the same x range, and the step under the pointer"));
}

void CurveControls::addSmoothing()
{
    m_smoothingSlider = new QSlider(Qt::Horizontal);
    m_smoothingSlider->setRange(0, int(smoothingStops.size()) - 1);
    m_smoothingSlider->setPageStep(2);
    m_smoothingSlider->setAccessibleName(tr("Smoothing"));
    m_smoothingBox = new QLineEdit;
    m_smoothingBox->setAccessibleName(tr("Smoothing weight"));
    m_smoothingBox->setValidator(
        new QRegularExpressionValidator(QRegularExpression(R"(0?([.,]\d{0,4})?)"), this));
    m_smoothingBox->setAlignment(Qt::AlignRight);
    m_smoothingBox->setFixedWidth(56);

    const auto set = bindOption(m_state, &CurveOptions::smoothing).set;
    connect(m_smoothingSlider, &QSlider::valueChanged, this, [set](int stop) { set(smoothingStops[stop]); });
    connect(m_smoothingBox, &QLineEdit::editingFinished, this, [this, set] {
        m_smoothingBox->setModified(false);
        set(parseNumber(m_smoothingBox->text().replace(',', '.')).value_or(0));
    });
    m_panel.addRow(tr("Smoothing"), widgetWith(hbox({{m_smoothingSlider, 1}, m_smoothingBox}, {}, 6)),
                   tr("TensorBoard's moving average. The raw curve stays faint behind it"));
}

void CurveControls::addAxes()
{
    m_x = choiceBox();
    connect(m_x, &QComboBox::activated, this, &CurveControls::chooseX);
    m_panel.addRow(tr("X axis"), m_x, tr("Steps, time, or the value that another tag has at each step"));

    m_panel.addCheck(tr("Log x"), bindOption(m_state, &CurveOptions::isLogX));
    m_panel.addCheck(tr("Log y"), bindOption(m_state, &CurveOptions::isLogY,
                                             [](CurveSpec& spec) { spec.otherScale.clear(); }));
    m_panel.addCheck(tr("Ignore outliers"), bindOption(m_state, &CurveOptions::ignoresOutliers),
                     tr("Fit the y axis to the bulk of each run. What is cut off is marked"));
}

void CurveControls::chooseX(int choice)
{
    m_state.edit([&](CurveSpec& spec) {
        if (choice < int(XKind::Tag))
            spec.options.x = xAxisNames()[choice];
        else
            spec.options.setXTag(m_x->itemText(choice));
        spec.resetZooms();
    });
}

void CurveControls::refresh()
{
    const CurveOptions& options = m_state.spec.options;
    if (std::exchange(m_index, m_state.index) != m_state.index) {
        m_xTags = m_index->scalarTags();
        setChoices(*m_x, QStringList{tr("Step"), tr("Relative time"), tr("Wall time")} + m_xTags);
        const bool hasHistograms = std::ranges::count(m_index->cards, SeriesKind::Histogram, &Card::kind) > 0;
        m_panel.setRowVisible(m_histograms, hasHistograms);
    }
    m_x->setPlaceholderText(options.xTag());
    const qsizetype tag = options.xKind() == XKind::Tag ? m_xTags.indexOf(options.xTag()) : 0;
    m_x->setCurrentIndex(tag < 0 ? -1 : int(options.xKind()) + int(tag));

    const QSignalBlocker quietSlider(m_smoothingSlider);
    m_smoothingSlider->setValue(
        int(std::ranges::lower_bound(smoothingStops, options.smoothing) - smoothingStops.begin()));
    if (!m_smoothingBox->isModified())
        m_smoothingBox->setText(exactText(options.smoothing));

    m_panel.setRowVisible(m_band, !options.groups.isEmpty());
    m_sweep->refresh();
}

} // namespace tensorscope
