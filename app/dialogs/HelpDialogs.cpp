#include "app/dialogs/HelpDialogs.h"

#include "views/common/Widgets.h"

#include <QApplication>
#include <QDialog>
#include <QFormLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>

namespace tensorscope {
namespace {

using KeyRows = std::vector<std::pair<QString, QString>>;

void addKeySection(QFormLayout& form, const QString& title, const KeyRows& rows)
{
    QLabel* heading = headingLabel(title);
    heading->setContentsMargins(0, form.rowCount() > 0 ? 10 : 0, 0, 2);
    form.addRow(heading);
    for (const auto& [keys, meaning] : rows)
        form.addRow(mutedLabel(keys), plainLabel(meaning));
}

KeyRows shortcutsOf(const QMenu& menu)
{
    KeyRows rows;
    for (const QAction* action : menu.actions()) {
        if (!action->shortcut().isEmpty())
            rows.emplace_back(QKeySequence::listToString(action->shortcuts(), QKeySequence::NativeText),
                              action->iconText().remove(u'…'));
    }
    return rows;
}

} // namespace

void showKeys(QMainWindow& window)
{
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Text::tr("Keys and Mouse"));
    QHBoxLayout* columns = hbox({}, {22, 18, 22, 20}, 34);
    dialog->setLayout(columns);
    const auto addColumn = [columns] {
        auto* form = new QFormLayout;
        form->setHorizontalSpacing(14);
        form->setVerticalSpacing(5);
        columns->addLayout(form);
        return form;
    };

    QFormLayout* shortMenus = addColumn();
    for (const QAction* entry : window.menuBar()->actions()) {
        const KeyRows rows = shortcutsOf(*entry->menu());
        addKeySection(rows.size() > 10 ? *addColumn() : *shortMenus, entry->iconText(), rows);
    }
    QFormLayout& last = *addColumn();
    addKeySection(last, Text::tr("In every plot"),
                  {{Text::tr("Drag"), Text::tr("Zoom to the box")},
                   {Text::tr("Wheel"), Text::tr("Zoom")},
                   {Text::tr("Middle- or Shift-drag"), Text::tr("Pan")},
                   {Text::tr("Double-click"), Text::tr("Reset the zoom")},
                   {Text::tr("Hover"), Text::tr("Exact values")}});
    addKeySection(last, Text::tr("On single pages"),
                  {{Text::tr("Click a curve"), Text::tr("Move the step cursor")},
                   {Text::tr("Ctrl+wheel"), Text::tr("Zoom a chart of a scrolling page")},
                   {Text::tr("Click a cell"), Text::tr("Mark it")},
                   {Text::tr("Up, Down, Return"), Text::tr("Choose a node of the graph, open a scope")},
                   {"F3, Shift+F3", Text::tr("Step through the graph's matches")},
                   {"X", Text::tr("Flip between A and B")},
                   {Text::tr("Up, Down, Ctrl+wheel"), Text::tr("Move a density slice")},
                   {Text::tr("W, A, S, D, +, -"), Text::tr("Turn and zoom the render and the 3D scene")}});
    dialog->show();
}

void showAbout(QMainWindow& window)
{
    const QString text = Text::tr(
        "Tensorscope %1 shows what happened inside a training run.\n\nIt is free software, under the GNU "
        "General Public License, version 3 or later, and is built on Qt, QCustomPlot, VTK, Eigen, "
        "Highway, Protobuf and HDF5.");
    QMessageBox::about(&window, Text::tr("About Tensorscope"), text.arg(QApplication::applicationVersion()));
}

} // namespace tensorscope
