#include "app/tree/RunActions.h"

#include "model/curves/CurveSpec.h"
#include "model/curves/Groups.h"
#include "model/curves/ShownRuns.h"
#include "model/plot/RunPalette.h"

#include <QColorDialog>

namespace tensorscope {

void addVisibilityActions(QMenu& menu, ViewContext& context, const TreeItem& item, const QString& filter)
{
    const auto add = [&](const QString& text, const std::function<bool(const ShownRun&)>& isShown) {
        menu.addAction(text, [&context, isShown] {
            context.session.edit([&](Workspace& workspace) {
                workspace.hiddenRuns.clear();
                for (const ShownRun& run : allRuns(context.snapshot(), workspace)) {
                    if (!isShown(run))
                        workspace.hiddenRuns.insert(run.address);
                }
            });
        });
    };
    if (item.hasCurves)
        add(Text::tr("Show Only This Run"),
            [only = item.address.runAddress()](const ShownRun& run) { return run.address == only; });
    if (!filter.isEmpty())
        add(Text::tr("Show Only Runs That Match the Filter"),
            [filter](const ShownRun& run) { return !listedRuns({run}, filter, {}).empty(); });
    const std::set<RunAddress>& hidden = context.workspace().hiddenRuns;
    if (!hidden.empty())
        add(Text::tr("Show All Runs"), [](const ShownRun&) { return true; });
    if (!withoutHidden(allRuns(context.snapshot(), context.workspace()), hidden).empty())
        add(Text::tr("Hide All Runs"), [](const ShownRun&) { return false; });
}

void addColorMenu(QMenu& menu, ViewContext& context, const RunAddress& run, QWidget& owner)
{
    const auto choose = [&context, run](int color) {
        context.session.edit([&](Workspace& workspace) {
            // One choice colours a whole group, so an earlier one for another member must go.
            const ShownRuns runs = allRuns(context.snapshot(), workspace);
            const auto groups =
                attempt([&] { return groupRuns(runs, workspace.spec<CurveSpec>().options.groups); });
            for (const RunGroup& group : groups.value_or(std::vector<RunGroup>())) {
                if (std::ranges::none_of(group.members,
                                         [&](std::size_t member) { return runs[member].address == run; }))
                    continue;
                for (const std::size_t member : group.members)
                    workspace.chosenColors.erase(runs[member].address);
            }
            if (color >= 0)
                workspace.chosenColors[run] = color;
        });
    };
    QMenu* colors = menu.addMenu(Text::tr("Colour"));
    const Theme& theme = Theme::of(&owner);
    const QStringList names{Text::tr("Blue"),     Text::tr("Orange"), Text::tr("Green"), Text::tr("Pink"),
                            Text::tr("Sky Blue"), Text::tr("Red"),    Text::tr("Olive"), Text::tr("Slate")};
    for (int color = 0; color < names.size(); ++color) {
        QPixmap swatch(14, 14);
        swatch.fill(theme.runColor(color));
        colors->addAction(swatch, names[color], [=] { choose(color); });
    }
    colors->addSeparator();
    colors->addAction(Text::tr("Other…"),
                      [=, &owner, present = theme.runColor(context.workspace().colorIndex(run))] {
                          auto* dialog = new QColorDialog(present, &owner);
                          dialog->setAttribute(Qt::WA_DeleteOnClose);
                          QObject::connect(dialog, &QColorDialog::colorSelected,
                                           [=](const QColor& color) { choose(exactColor(color.rgb())); });
                          dialog->open();
                      });
    colors->addAction(Text::tr("Automatic"), [=] { choose(-1); });
}

} // namespace tensorscope
