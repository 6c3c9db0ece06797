#include "views/export/SheetForm.h"

#include "views/export/SheetSpec.h"

namespace tensorscope {

SheetForm::SheetForm(OptionsPanel& panel, Session& session, const std::function<void()>& onChosen)
    : m_panel(panel)
    , m_session(session)
    , m_earlier(pushButton(Text::tr("Earlier"), {}, [this] { movePanel(-1); }))
    , m_later(pushButton(Text::tr("Later"), {}, [this] { movePanel(1); }))
    , m_buttons(widgetWith(
          hbox({m_earlier, m_later, pushButton(Text::tr("Remove"), {}, [this] { movePanel(0); })}, {}, 6)))
{
    m_rows << panel.addSection(Text::tr("Sheet")) << m_grid;
    panel.addRow(Text::tr("Grid"), m_grid, Text::tr("Rows × columns"));
    m_rows << panel.addChoice(
        Text::tr("Share"),
        {Text::tr("X axis"), Text::tr("Y axis"), Text::tr("Both axes"), Text::tr("No axis")},
        bindSpec(session, &SheetSpec::sharing), Text::tr("Like charts get the same limits"))
           << panel.addCheck(Text::tr("Mark the panels (a), (b)"),
                             negated(bindSpec(session, &SheetSpec::hidesMarks)))
           << m_chosen;
    panel.addRow(Text::tr("Edit"), m_chosen, Text::tr("The labels below are those of this panel"));
    panel.addRow({}, m_buttons);

    QObject::connect(m_chosen, &QComboBox::activated, m_chosen, onChosen);
    QObject::connect(m_grid, &QComboBox::activated, m_grid, [this](int index) {
        m_session.editSpec<SheetSpec>([&](SheetSpec& spec) {
            spec.grid =
                index == 0 ? std::nullopt : std::optional(Spelling<GridSize>::read(m_grid->currentText()));
        });
    });
}

void SheetForm::setVisible(bool isVisible)
{
    const std::vector<KeptPanel> panels = keptPanels(m_session.workspace());
    const int count = int(panels.size());
    QStringList names{Text::tr("The whole sheet")};
    QStringList grids{Text::tr("Automatic")};
    const auto gridText = [](const GridSize& grid) {
        return Spelling<GridSize>::write(grid).replace('x', " × ");
    };
    for (int index = 0; index < count; ++index) {
        names << panelMark(index) + ' ' + panels[index].name.left(200);
        const int columns = count - index;
        grids << gridText({(count + columns - 1) / columns, columns});
    }
    const std::optional<GridSize> grid = m_session.workspace().spec<SheetSpec>().grid;
    if (grid && !grids.contains(gridText(*grid)))
        grids << gridText(*grid);
    setChoices(*m_grid, grids);
    m_grid->setCurrentIndex(grid ? int(grids.indexOf(gridText(*grid))) : 0);
    const int chosen = std::clamp(m_chosen->currentIndex(), 0, count);
    setChoices(*m_chosen, names);
    m_chosen->setCurrentIndex(chosen);

    m_panel.setRowsVisible(m_rows, isVisible);
    m_panel.setRowVisible(m_buttons, isVisible && chosen > 0);
    m_earlier->setEnabled(chosen > 1);
    m_later->setEnabled(chosen < count);
}

std::optional<std::size_t> SheetForm::chosenPanel() const
{
    return m_chosen->currentIndex() > 0 ? std::optional<std::size_t>(m_chosen->currentIndex() - 1)
                                        : std::nullopt;
}

void SheetForm::movePanel(int by)
{
    const int index = m_chosen->currentIndex() - 1;
    m_chosen->setCurrentIndex(by == 0 ? 0 : index + by + 1);
    m_session.edit([&](Workspace& workspace) {
        std::vector<KeptPanel> panels = keptPanels(workspace);
        if (by == 0)
            panels.erase(panels.begin() + index);
        else
            std::swap(panels[index], panels[index + by]);
        setKeptPanels(workspace, panels);
    });
}

} // namespace tensorscope
