#pragma once

#include "views/export/FigureOptions.h"

// A sheet is one figure whose panels are other figures. views/plot/Sheet.h draws it.
namespace tensorscope {

struct GridSize {
    int rows = 1;
    int columns = 1;

    bool operator==(const GridSize&) const = default;
};

/// `2x3`
TENSORSCOPE_DECLARE_SPELLING(GridSize);

/// How the panels are put together.
struct SheetSpec {
    static constexpr auto key = "sheet";

    enum class Sharing { X, Y, Both, None };

    /// None asks for the grid that makes the panels largest.
    std::optional<GridSize> grid;
    Sharing sharing = Sharing::X;
    bool hidesMarks = false;

    Fields fields();
};

/// A panel is kept as the command that makes its figure, so it stays as it was when its page moves on.
struct KeptPanel {
    QString name;
    /// The words after `tensorscope`. An open source's path is `{source:NAME}`, so that it may move.
    QStringList command;
    bool needsDisplay = false;
    /// Only its labelFields() count.
    FigureOptions labels;

    static KeptPanel of(const FigureRecipe& recipe, const Workspace& workspace);
    /// The command with its paths and labels. Throws if one of its sources is no longer open.
    QStringList words(const Workspace& workspace) const;
    Fields fields();
};

std::vector<KeptPanel> keptPanels(const Workspace& workspace);
/// A grid that is then too small gets more rows.
void setKeptPanels(Workspace& workspace, const std::vector<KeptPanel>& panels);

/// The name of a sheet's recipe.
inline constexpr auto sheetName = "sheet";
/// `(a)` for 0, and `(aa)` for 26.
QString panelMark(std::size_t index);

} // namespace tensorscope
