#include "views/export/FigureSizeForm.h"

#include "model/core/Numbers.h"
#include "views/export/FigureOptions.h"

namespace tensorscope {
namespace {

using SizeUnit = FigureSize::Unit;

const std::vector<FigureOptions>& sizePresets()
{
    static const std::vector<FigureOptions> presets{
        {},
        {{88, 66, SizeUnit::Millimetres}},
        {{180, 100, SizeUnit::Millimetres}},
        {{1920, 1080, SizeUnit::Pixels}, 192},
    };
    return presets;
}

Binding<int> presetBinding(Session& session)
{
    const auto get = [](const FigureOptions& options) {
        const FigureOptions current{options.size, options.dpi};
        const auto isCurrent = [&](const FigureOptions& preset) {
            return settingsOf(preset) == settingsOf(current);
        };
        return int(std::ranges::find_if(sizePresets(), isCurrent) - sizePresets().begin());
    };
    return bindWith<FigureOptions>(session, get, [](FigureOptions& options, int index) {
        if (index >= std::ssize(sizePresets()))
            return;
        options.size = sizePresets()[index].size;
        options.dpi = sizePresets()[index].dpi;
    });
}

Binding<QString> lengthBinding(Session& session, double FigureSize::*length)
{
    const auto get = [length](const FigureOptions& options) { return exactText(options.size.*length); };
    return bindWith<FigureOptions>(session, get, [length](FigureOptions& options, const QString& text) {
        options.size.*length = Spelling<double>::read(text);
        if (options.size.*length < 0.01 || options.size.*length > 1e6)
            throw Error(Text::tr("%1 is no size for a figure").arg(text));
    });
}

/// Another unit spells the same figure.
Binding<int> unitBinding(Session& session)
{
    const auto get = [](const FigureOptions& options) { return int(options.size.unit); };
    return bindWith<FigureOptions>(session, get, [](FigureOptions& options, int unit) {
        options.dpi = options.resolvedDpi();
        options.fontSize = options.resolvedFontSize();
        const std::array perInch{*options.dpi, 25.4, 1.0};
        const double precision = std::array{1.0, 10.0, 100.0}[unit];
        const double factor = perInch[unit] / perInch[int(options.size.unit)];
        const auto convert = [&](double length) {
            return std::max(1.0, std::round(length * factor * precision)) / precision;
        };
        options.size = {convert(options.size.width), convert(options.size.height), SizeUnit(unit)};
    });
}

} // namespace

QWidgetList addFigureSizeControls(OptionsPanel& panel, Session& session)
{
    const QStringList presets{Text::tr("Screen"), Text::tr("One column (88 mm)"),
                              Text::tr("Two columns (180 mm)"), Text::tr("Slide (1920 × 1080)"),
                              Text::tr("Custom")};
    const Binding<QString> dpi{
        [&session] { return exactText(session.workspace().spec<FigureOptions>().resolvedDpi()); },
        bindField<FigureOptions>(session, "dpi").set};
    const Binding<QString> fontSize{
        [&session] { return exactText(session.workspace().spec<FigureOptions>().resolvedFontSize()); },
        bindField<FigureOptions>(session, "font-size").set};
    return {
        panel.addChoice(Text::tr("Preset"), presets, presetBinding(session)),
        panel.addText(Text::tr("Width"), {}, lengthBinding(session, &FigureSize::width)),
        panel.addText(Text::tr("Height"), {}, lengthBinding(session, &FigureSize::height)),
        panel.addChoice(Text::tr("Unit"), {Text::tr("Pixels"), Text::tr("Millimetres"), Text::tr("Inches")},
                        unitBinding(session)),
        panel.addText(Text::tr("DPI"), {}, dpi,
                      Text::tr("For a size in pixels, a higher DPI makes the text larger")),
        panel.addText(Text::tr("Font size"), {}, fontSize, Text::tr("Of ticks and legends, in points")),
    };
}

} // namespace tensorscope
