#pragma once

#include "model/spec/Field.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

struct Workspace;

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
    /// That of the ticks and the legend, in printer's points. Other text keeps in proportion.
    std::optional<double> fontSize;
    FigureEdits edits;

    Fields fields() { return pageFields() + labelFields(); }
    /// The size, the resolution and the type's size, which the panels of a sheet share.
    Fields pageFields();
    Fields labelFields();
    double resolvedDpi() const;
    double resolvedFontSize() const;
    /// Throws for a picture too small to lay out, or too large to hold.
    FigureStyle style() const;
};

/// The workspace's options with the labels that it keeps for the figure of that name. Labels belong to one
/// figure; the page, and going without a title, to all.
FigureOptions figureOptionsOf(const Workspace& workspace, const QString& figure);
void setFigureOptions(Workspace& workspace, const QString& figure, const FigureOptions& options);
/// Throws if the workspace holds options that cannot be read.
void checkFigureOptions(const Workspace& workspace);

/// The shell-quoted line that writes the recipe's figure, or its data, to `output`.
QString commandLine(const FigureRecipe& recipe, const FigureOptions& options, const QString& output);

} // namespace tensorscope
