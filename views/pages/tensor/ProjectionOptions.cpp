#include "views/pages/tensor/ProjectionOptions.h"

namespace tensorscope {

ProjectionOptions::ProjectionOptions(Session& session, OptionsPanel& panel)
    : QObject(&panel)
    , m_session(session)
    , m_panel(panel)
{
    addMethodRows();
    addLabelRows();
}

ProjectionSpec ProjectionOptions::spec() const
{
    return m_session.workspace().spec<ProjectionSpec>().forTensor(m_tensor);
}

void ProjectionOptions::edit(const std::function<void(ProjectionSpec&)>& change)
{
    m_session.editSpec<ProjectionSpec>([&](ProjectionSpec& edited) {
        edited = spec();
        const ProjectionMethod before = edited.method;
        change(edited);
        // The points will lie elsewhere.
        if (edited.method != before)
            edited.choices.x = edited.choices.y = std::nullopt;
        if (edited.choices == PointChoices())
            edited.chosenFor.clear();
    });
}

Binding<QString> ProjectionOptions::bindText(const QString& name)
{
    return {[this, name] { return settingsOf(spec())[name].join(' '); },
            [this, name](const QString& text) {
                edit([&](ProjectionSpec& edited) { setFieldText(edited, name, text); });
            }};
}

void ProjectionOptions::addMethodRows()
{
    const Binding<int> method{
        [this] { return int(spec().method.kind); },
        [this](int index) {
            edit([&](auto& edited) { edited.method.kind = ProjectionMethod::Kind(index); });
        }};
    const Binding<int> dimensions{
        [this] { return spec().method.dimensions - 2; },
        [this](int index) { edit([&](auto& edited) { edited.method.dimensions = index + 2; }); }};
    const Binding<bool> normalizes{
        [this] { return spec().method.normalizes; },
        [this](bool isOn) { edit([&](auto& edited) { edited.method.normalizes = isOn; }); }};
    m_rows << m_panel.addSection(tr("Projection"))
           << m_panel.addChoice(
                  tr("Method"), {"PCA", "UMAP"}, method,
                  tr("PCA keeps the directions of most variance, and UMAP each row's neighbours"))
           << m_panel.addChoice(tr("Dimensions"), {"2", "3"}, dimensions);
    m_umapRows << m_panel.addText(tr("Neighbours"), "15", bindText("neighbors"),
                                  tr("More keep more of the whole, and fewer more of the detail"))
               << m_panel.addText(tr("Seed"), "0", bindText("seed"));
    m_rows << m_umapRows
           << m_panel.addCheck(tr("Rows of length 1"), normalizes,
                               tr("Only a row's direction counts, as in a cosine"));
    m_align =
        m_panel.addCheck(tr("Align the steps"), negated(bindSpec(m_session, &ProjectionSpec::isUnaligned)),
                         tr("Make each step resemble the newest, so that the points do not jump"));
    m_rows << m_align;
}

void ProjectionOptions::addLabelRows()
{
    m_rows << m_panel.addSection(tr("Points"));
    m_labelTensor = m_panel.addText(tr("Labels"), tr("a tensor's name"), bindText("labels"),
                                    tr("A tensor of the same run, with a label for each row"));
    m_panel.addRow(tr("Name by"), m_labelBy);
    connect(m_labelBy, &QComboBox::textActivated, this, [this](const QString& column) {
        edit([&](ProjectionSpec& edited) { edited.choices.labelBy = column; });
    });
    m_panel.addRow(tr("Colour by"), m_colorBy);
    connect(m_colorBy, &QComboBox::activated, this, [this](int index) {
        edit([&](ProjectionSpec& edited) {
            edited.choices.colorBy = index > 0 ? m_colorBy->itemText(index) : ProjectionSpec::noColors;
        });
    });
    m_search = m_panel.addText(tr("Find"), tr("part of a label"), bindText("find"));
    m_rows << m_labelTensor << m_labelBy << m_colorBy << m_search
           << m_panel.addText(
                  tr("Near"), tr("click a point"), bindText("near"),
                  tr("A row's number or label. The nearest rows are those by cosine, in the matrix itself."));

    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->resizeSection(1, 64);
    m_list->setFixedHeight(270);
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_panel.addRow({}, m_list);
    m_rows << m_list;
    connect(m_list, &TextTable::clicked, this, [this](const QModelIndex& index) {
        const FoundRows& found = *m_picture->found;
        const std::int64_t row = found.chosen ? found.near[index.row()].row : found.matches[index.row()];
        edit([&](ProjectionSpec& edited) {
            edited.choices.near = QString::number(row);
            edited.choices.search.clear();
        });
    });
}

void ProjectionOptions::showTensor(const QString& name, bool hasSteps)
{
    m_hasSteps = hasSteps;
    if (std::exchange(m_tensor, name) != name)
        m_panel.followSession();
    showRows();
}

void ProjectionOptions::showPicture(const PointPicturePointer& picture)
{
    const PointPicturePointer before = std::exchange(m_picture, picture);
    if (!picture) {
        m_list->setRows(0, {});
    } else if (const FoundRows& found = *picture->found; !before || before->found != picture->found) {
        m_list->setColumnHidden(1, !found.chosen);
        m_list->setRows(found.chosen ? found.near.size() : found.matches.size(),
                        [picture](int line, int column) {
                            const FoundRows& rows = *picture->found;
                            if (!rows.chosen)
                                return column == 0 ? picture->nameOf(rows.matches[line]) : QString();
                            return column == 0 ? picture->nameOf(rows.near[line].row)
                                               : QString::number(rows.near[line].cosine, 'f', 4);
                        });
    }
    showRows();
}

void ProjectionOptions::showRows()
{
    const ProjectionSpec now = spec();
    const QStringList columns = m_picture ? m_picture->projection->labels.names : QStringList();
    setChoices(*m_labelBy, columns);
    m_labelBy->setCurrentIndex(std::max(0, int(columns.indexOf(now.choices.labelBy))));
    setChoices(*m_colorBy, QStringList(tr("Nothing")) + columns);
    m_colorBy->setCurrentIndex(m_picture ? int(columns.indexOf(m_picture->coloredBy)) + 1 : 0);

    QHash<QWidget*, bool> isShown{{m_align, m_hasSteps},
                                  {m_labelTensor, columns.isEmpty() || !now.choices.labelTensor.isEmpty()},
                                  {m_labelBy, columns.size() > 1},
                                  {m_colorBy, !columns.isEmpty()},
                                  {m_search, !columns.isEmpty() || !now.choices.search.isEmpty()},
                                  {m_list, m_list->model()->rowCount() > 0}};
    for (QWidget* row : std::as_const(m_umapRows))
        isShown[row] = now.method.kind == ProjectionMethod::Kind::Umap;
    for (QWidget* row : std::as_const(m_rows))
        m_panel.setRowVisible(row, isShown.value(row, true));
}

} // namespace tensorscope
