#include "app/commands/WorkspaceFigures.h"

#include "views/pages/PageKinds.h"

namespace tensorscope {

std::vector<ListedFigure> workspaceFigures(const Snapshot& snapshot, const Workspace& workspace,
                                           const CommandRunner& run)
{
    std::vector<ListedFigure> figures;
    if (!keptPanels(workspace).empty())
        figures.push_back({sheetName, Text::tr("Sheet"), sheetRecipe(snapshot, workspace, run), true});
    for (const PageKind& page : pageKinds()) {
        // A page that the user never set up may have nothing that suits it.
        const bool isWanted = workspace.page == page.name || workspace.specs.contains(page.name);
        if (!isWanted && !page.suits(snapshot, workspace))
            continue;
        for (const FigureRecipe& recipe : page.figures(snapshot, workspace))
            figures.push_back({page.name, page.title, recipe, isWanted && !recipe.needsDisplay});
    }
    return figures;
}

} // namespace tensorscope
