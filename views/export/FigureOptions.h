#pragma once

#include "model/spec/Field.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

struct FigureSize {
    enum class Unit { Pixels, Millimetres, Inches };

    double width = 900;
    double height = 560;
    Unit unit = Unit::Pixels;
};

/// `900x560`, `85x60mm` or `3.3x2.4in`
TENSORSCOPE_DECLARE_SPELLING(FigureSize);

/// The flags that every figure takes, and the export dialog's settings.
struct FigureOptions {
    static constexpr auto key = "figure";

    FigureSize size;
    /// 96 for a size in pixels, else 300.
    std::optional<double> dpi;
    QString title;
    bool hidesTitle = false;

    Fields fields();
    double resolvedDpi() const;
    /// Throws for a picture too small to lay out, or too large to hold.
    FigureStyle style() const;
};

/// The shell-quoted line that writes the recipe's figure, or its data, to `output`.
QString commandLine(const FigureRecipe& recipe, const FigureOptions& options, const QString& output);

} // namespace tensorscope
