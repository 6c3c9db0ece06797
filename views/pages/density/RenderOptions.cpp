#include "views/pages/density/RenderOptions.h"

#include <QFileDialog>

namespace tensorscope::nerf {

void useCamerasFile(Session& session, const QString& path)
{
    session.editSpec<DensitySpec>([&](DensitySpec& spec) {
        spec.camerasFile = path;
        spec.showsFrusta = !path.isEmpty();
        // Their numbers meant other cameras.
        spec.frame.reset();
        if (spec.ray && spec.ray->from.frame)
            spec.ray.reset();
    });
}

RenderOptions::RenderOptions(OptionsPanel& panel, Session& session)
    : m_panel(panel)
    , m_session(session)
{
    m_forColour.push_back(panel.addSection(tr("Render")));
    const auto frame = bindWith<DensitySpec>(
        session, [](const DensitySpec& spec) { return spec.frame.value_or(-1) + 1; },
        [](DensitySpec& spec, int index) {
            spec.frame = index > 0 ? std::optional(index - 1) : std::nullopt;
        });
    m_frame = panel.addChoice(tr("Camera"), {tr("As in 3D")}, frame,
                              tr("A training camera shows its photograph, the difference and the PSNR"));
    m_frusta = panel.addCheck(tr("Training cameras in 3D"), bindSpec(session, &DensitySpec::showsFrusta),
                              tr("Click one there to look through it"));
    m_forColour.push_back(
        panel.addChoice(tr("Background"), {tr("As trained"), tr("White"), tr("Black")},
                        bindSpec(session, &DensitySpec::background),
                        tr("The opposite of what it was trained on shows fog and floaters")));
    m_choose = panel.addButton(
        tr("Choose Cameras…"), [this] { askForCameras(); },
        tr("A data set's transforms.json. You can also drop one here."));
    m_drop = panel.addButton(
        tr("Forget These Cameras"), [&session] { useCamerasFile(session, {}); },
        tr("Go back to those that were found with the run"));
}

void RenderOptions::askForCameras()
{
    auto* dialog =
        new QFileDialog(m_panel.window(), tr("Choose the Training Cameras"), {}, tr("Cameras (*.json)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, &m_panel,
                     [&session = m_session](const QString& path) { useCamerasFile(session, path); });
    dialog->open();
}

void RenderOptions::present(const ResolvedSpec* resolved)
{
    const bool hasColour = resolved && resolved->loadedField.field->hasColour();
    const bool hasCameras = hasColour && resolved->cameras;
    m_panel.setRowsVisible(m_forColour, hasColour);
    m_panel.setRowVisible(m_frame, hasCameras);
    m_panel.setRowVisible(m_frusta, hasCameras && !resolved->loadedField.isForwardFacing);
    m_panel.setRowVisible(m_choose, hasColour && resolved->spec.camerasFile.isEmpty());
    m_panel.setRowVisible(m_drop, hasColour && !resolved->spec.camerasFile.isEmpty());
    if (!hasCameras)
        return;

    if (std::exchange(m_cameras, resolved->cameras) != m_cameras) {
        QStringList names{tr("As in 3D")};
        for (const TrainingCamera& camera : *m_cameras)
            names << QString("%1: %2").arg(names.size() - 1).arg(camera.name);
        setChoices(*m_frame, names);
    }
    m_frame->setCurrentIndex(resolved->viewpoint().frame.value_or(-1) + 1);
}

} // namespace tensorscope::nerf
