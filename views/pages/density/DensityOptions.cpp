#include "views/pages/density/DensityOptions.h"

#include "model/core/Numbers.h"

namespace tensorscope::nerf {
namespace {

QString rangeText(const Interval& range)
{
    return roundedText(range.low) + ',' + roundedText(range.high);
}

} // namespace

Binding<QString> DensityOptions::bindText(const QString& name) const
{
    return bindField<DensitySpec>(m_session, name);
}

DensityOptions::DensityOptions(OptionsPanel& panel, Session& session,
                               const std::function<void()>& fitToContent)
    : m_panel(panel)
    , m_session(session)
{
    addShown();
    addSurface();
    addBounds(fitToContent);
    addColors();
    addAssumptions();
}

void DensityOptions::addShown()
{
    m_panel.addSection(tr("Slices"));
    m_network = m_panel.addChoice(tr("Network"), {tr("As selected"), tr("Fine"), tr("Coarse")},
                                  bindSpec(m_session, &DensitySpec::model, &FieldOptions::network));
    const auto layer = bindWith<DensitySpec>(
        m_session, [this](const DensitySpec& spec) { return choiceOf(spec.channel); },
        [this](DensitySpec& spec, int index) {
            const int first = choiceOf({.layer = 0});
            spec.channel =
                index >= first ? Channel{index - first, spec.channel.unit} : Channel{.isDistance = index > 0};
        });
    m_layer = m_panel.addChoice(tr("Show"), {tr("Density")}, layer,
                                tr("The density, or a trunk layer's activations"));
    m_unit = m_panel.addText(tr("Unit"), tr("mean of all"), bindText("unit"));
    m_crosshair = m_panel.addText(tr("Crosshair"), {}, bindText("at"),
                                  tr("x,y,z. Click in a slice, or drag a line or a plane, to move it"));

    m_panel.addCheck(tr("Oblique plane"),
                     bindWith<DensitySpec>(
                         m_session, [](const DensitySpec& spec) { return spec.oblique.has_value(); },
                         [](DensitySpec& spec, bool isOn) {
                             spec.oblique = isOn ? std::optional(Heading()) : std::nullopt;
                         }));
    const auto angle = [this](double Heading::*member) {
        return bindWith<DensitySpec>(
            m_session, [member](const DensitySpec& spec) { return spec.oblique.value_or(Heading()).*member; },
            [member](DensitySpec& spec, double degrees) {
                spec.oblique.emplace(spec.oblique.value_or(Heading())).*member = degrees;
            });
    };
    m_forOblique = {m_panel.addSlider(tr("Turn"), {-180, 180}, 1, angle(&Heading::turn),
                                      tr("Its normal's angle from x towards y")),
                    m_panel.addSlider(tr("Tilt"), {-90, 90}, 1, angle(&Heading::tilt),
                                      tr("Its normal's angle up towards z"))};
}

void DensityOptions::addSurface()
{
    m_panel.addSection(tr("Surface and scene"));
    m_histogram = new HistogramStrip(tr("Density histogram"));
    m_panel.addRow({}, m_histogram, tr("How much of the volume has each density. Drag to set the threshold"));
    QObject::connect(m_histogram, &HistogramStrip::rangeAsked, m_histogram,
                     [&session = m_session](const std::optional<Interval>& above) {
                         if (above)
                             session.editSpec<DensitySpec>(
                                 [&](DensitySpec& spec) { spec.threshold = above->low; });
                     });
    m_threshold = m_panel.addText(tr("Threshold"), {}, bindText("threshold"),
                                  tr("The density of the surface and the contour"));

    Binding<QString> resolution = bindText("resolution");
    resolution.set = [set = resolution.set](const QString& text) {
        if (const auto points = parseInteger(text); points > 0)
            requireRoom({*points, *points, *points});
        set(text);
    };
    m_resolution = m_panel.addText(tr("Resolution"), {}, resolution,
                                   tr("The volume's points on each axis. Slices follow the screen"));
    m_panel.addCheck(tr("Surface"), negated(bindSpec(m_session, &DensitySpec::hidesSurface)));
    m_panel.addCheck(tr("Volume rendering"), bindSpec(m_session, &DensitySpec::showsCloud));
    m_opacityCurve = new OpacityEditor;
    m_panel.addRow({}, m_opacityCurve,
                   tr("How opaque each density is. Drag a point; click to add or remove one; double-click "
                      "to follow the threshold again"));
    QObject::connect(m_opacityCurve, &OpacityEditor::curveAsked, m_opacityCurve,
                     bindSpec(m_session, &DensitySpec::opacity).set);
    m_opacity = m_panel.addText(tr("Opacity"), tr("automatic"), bindText("opacity"),
                                tr("The curve's points, such as 1:0,20:0.5,50:1"));
    m_panel.addCheck(tr("Planes"), negated(bindSpec(m_session, &DensitySpec::hidesPlanes)));
    m_panel.addCheck(tr("Contour in slices"), negated(bindSpec(m_session, &DensitySpec::hidesContour)));
}

void DensityOptions::addBounds(const std::function<void()>& fitToContent)
{
    m_panel.addSection(tr("Bounds"));
    for (int axis = 0; axis < 3; ++axis) {
        const auto get = [axis](const DensitySpec& spec) {
            return spec.model.bounds ? Spelling<Interval>::write((*spec.model.bounds)[axis]) : QString();
        };
        const auto set = [this, axis](DensitySpec& spec, const QString& text) {
            if (text.trimmed().isEmpty())
                return spec.model.bounds.reset();
            Box bounds = spec.model.bounds.value_or(m_bounds);
            bounds[axis] = Spelling<Interval>::read(text);
            requireUsable(bounds);
            spec.model.bounds = bounds;
        };
        m_ranges[axis] = m_panel.addText(axisName(axis), {}, bindWith<DensitySpec>(m_session, get, set),
                                         tr("LO,HI. Empty a box to go back to the run's own bounds"));
    }
    m_forNetworks.push_back(
        m_panel.addButton(tr("Fit to content"), fitToContent,
                          tr("Finds the object above the threshold, and leaves out the fog around it")));
    m_up = m_panel.addChoice(tr("Up"), {tr("Automatic"), "x", "y", "z", "−x", "−y", "−z"},
                             bindSpec(m_session, &DensitySpec::model, &FieldOptions::up),
                             tr("The axis that stands upright in the render and the scene"));
}

void DensityOptions::addColors()
{
    m_panel.addSection(tr("Colours"));
    m_panel.addChoice(tr("Colour map"), colorMapLabels(), bindSpec(m_session, &DensitySpec::colorMap));
    m_panel.addChoice(tr("Scale"), QStringList{tr("Automatic")} + scaleKindLabels(),
                      bindSpec(m_session, &DensitySpec::scale));
    m_colorRange = m_panel.addText(tr("Range"), {}, bindText("range"),
                                   tr("LO,HI. By default that of the run's newest checkpoint"));
}

void DensityOptions::addAssumptions()
{
    const QString automatic = tr("Automatic");
    m_forNetworks.push_back(m_panel.addSection(tr("Assumptions")));
    m_skip =
        m_panel.addChoice(tr("Skip"), {automatic, tr("Position first"), tr("Position last")},
                          bindSpec(m_session, &DensitySpec::model, &FieldOptions::skip),
                          tr("Where a skip connection puts the encoded position, beside the hidden units"));
    m_forMlps = {m_panel.addChoice(tr("Activation"), {automatic, tr("ReLU"), tr("Softplus")},
                                   bindSpec(m_session, &DensitySpec::model, &FieldOptions::activation),
                                   tr("What follows the density head")),
                 m_panel.addChoice(tr("Frequencies"), {automatic, tr("Doubling"), tr("Even")},
                                   bindSpec(m_session, &DensitySpec::model, &FieldOptions::spacing)),
                 m_panel.addCheck(tr("Multiply frequencies by π"),
                                  bindSpec(m_session, &DensitySpec::model, &FieldOptions::multipliesByPi),
                                  tr("As the paper does, and its code does not"))};
}

int DensityOptions::choiceOf(const Channel& channel) const
{
    return channel.layer ? *channel.layer + 1 + int(m_offersDistance) : int(channel.isDistance);
}

void DensityOptions::present(const ResolvedSpec* resolved, const SceneContent& content)
{
    const auto spec = m_session.workspace().spec<DensitySpec>();
    const bool isNetwork = !resolved || !resolved->loadedField.isStoredVolume();
    m_render.present(resolved);
    m_panel.setRowsVisible(m_forNetworks, isNetwork);
    m_panel.setRowVisible(m_network, !resolved || resolved->loadedField.hasStages);
    m_panel.setRowsVisible(m_forMlps, !resolved || resolved->loadedField.isMlp);
    m_panel.setRowsVisible(m_forOblique, spec.oblique.has_value());
    m_panel.setRowVisible(m_up, isNetwork && !(resolved && resolved->loadedField.isForwardFacing));
    m_panel.setRowVisible(m_layer, isNetwork);
    m_panel.setRowVisible(m_unit, spec.channel.layer || spec.channel.unit);
    m_panel.setRowVisible(m_skip, resolved && resolved->loadedField.hasSkips);
    m_panel.setRowVisible(m_histogram, resolved != nullptr);
    m_panel.setRowsVisible({m_opacityCurve, m_opacity}, resolved && spec.showsCloud);
    if (!resolved)
        return;

    QStringList channels{tr("Density")};
    m_offersDistance = resolved->loadedField.field->hasDistance();
    if (m_offersDistance)
        channels << tr("Signed distance");
    for (std::size_t layer = 0; layer < resolved->loadedField.field->layerWidths().size(); ++layer)
        channels << tr("Layer %1").arg(layer);
    setChoices(*m_layer, channels);
    m_layer->setCurrentIndex(choiceOf(spec.channel));
    m_bounds = resolved->loadedField.bounds;
    for (int axis = 0; axis < 3; ++axis)
        m_ranges[axis]->setPlaceholderText(rangeText(m_bounds[axis]));
    m_crosshair->setPlaceholderText(Spelling<Vec3>::write(resolved->crosshair));
    m_threshold->setPlaceholderText(roundedText(resolved->threshold));
    m_resolution->setPlaceholderText(
        isNetwork ? QString::number(volumeGrid(resolved->loadedField, {}).counts[0]) : tr("as stored"));
    m_colorRange->setPlaceholderText(rangeText(resolved->colors.scale().range()));
    const std::vector counts(content.histogram.counts.begin(), content.histogram.counts.end());
    m_opacityCurve->display(counts, resolved->densityColors, resolved->opacity());
    m_histogram->setCounts(counts, resolved->densityColors.scale());
    m_histogram->setRange({resolved->threshold, HUGE_VAL}, resolved->densityColors);
}

} // namespace tensorscope::nerf
