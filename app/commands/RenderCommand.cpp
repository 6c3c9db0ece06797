#include "app/cli/JsonWriter.h"
#include "app/commands/Commands.h"
#include "model/core/Numbers.h"
#include "model/nerf/RenderSpec.h"
#include "model/run/RunState.h"
#include "readers/formats/cameras/CameraFiles.h"
#include "views/export/PictureFiles.h"

namespace tensorscope {
namespace {

class RenderCommand : public Command {
public:
    Info info() const override
    {
        return {"render", "PATH", Text::tr("A radiance field in colour, or its depth, from a camera"),
                "tensorscope render logs/lego -o lego.png\n"
                "tensorscope render logs/lego --cameras data/lego/transforms_test.json --frame 3 -o 3.png"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            outputField(m_output, "OUT", Text::tr(".png, or .npy for values from 0 to 1")),
            field("pose", m_pose, "FILE",
                  Text::tr("A 4x4 camera-to-world matrix as .npy or text; it looks along -z, with y up")),
            field("cameras", m_cameras, "FILE", Text::tr("A data set's transforms.json")),
            within({0, 1e9},
                   field("frame", m_frame, "N",
                         Text::tr("Which of those cameras, or of the field's own, counted from 0"))),
        };
        return own + m_spec.fields() + m_choice.fields() + console.jsonOption();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (int(!m_pose.isEmpty()) + int(m_spec.matrix.has_value()) + int(!m_cameras.isEmpty() || m_frame)
            > 1)
            throw Error(Text::tr("give one camera: --pose, --matrix, or --cameras with --frame"));
        if (!m_pose.isEmpty())
            m_spec.matrix = readPose(Location(m_pose)).affine();

        const Snapshot snapshot = console.openAt(arguments, m_choice.step);
        const nerf::LoadedField loadedField = load(snapshot, console);
        const std::optional<nerf::Pinhole> chosen = chosenCamera(loadedField, console);
        const nerf::Pinhole camera = m_spec.cameraFor(loadedField, chosen);
        const nerf::RenderSettings settings = m_spec.settingsFor(loadedField, chosen);
        const auto render = [&](const Task& task) {
            return loadedField.field->render(camera, settings, task);
        };
        console.write({.data = nerf::pictureFiles(render, m_spec.showsDepth)}, {}, m_output, snapshot);
        report(loadedField, camera, settings, console);
        return Done;
    }

private:
    nerf::LoadedField load(const Snapshot& snapshot, Console& console) const
    {
        // For its warnings, and to refuse a step that is not there.
        const CatalogPointer catalog = m_choice.catalog(snapshot, console);
        const RunEntry entry = checkpointRun(snapshot, m_choice.run);
        const TensorAddress address{entry.address.source, entry.address.run,
                                    partAt(*entry.run, m_choice.part, m_choice.step).name};
        nerf::Cache cache;
        nerf::LoadedField loadedField =
            nerf::loadField(snapshot, address, m_choice.step, m_spec.model, cache, console.task());
        for (const QString& warning : loadedField.warnings)
            console.warn(Error(warning, loadedField.path));
        if (const std::optional<Error> problem = loadedField.field->colourProblem())
            throw problem->naming(loadedField.path);
        return loadedField;
    }

    nerf::Pinhole frameAmong(const std::vector<nerf::TrainingCamera>& cameras, const QString& path) const
    {
        const int frame = m_frame.value_or(0);
        if (cameras.empty())
            throw Error(Text::tr("it holds no cameras: give a transforms.json with --cameras"), path);
        if (frame >= std::ssize(cameras))
            throw Error(
                Text::tr("there is no frame %1: it has frames 0 to %2").arg(frame).arg(cameras.size() - 1),
                path);
        return cameras[frame].camera;
    }

    /// In the field's own frame.
    std::optional<nerf::Pinhole> chosenCamera(const nerf::LoadedField& loadedField, Console& console) const
    {
        if (m_cameras.isEmpty())
            return m_frame ? std::optional(frameAmong(loadedField.cameras, loadedField.path)) : std::nullopt;
        const CameraFile file = readTransforms(Location(m_cameras));
        if (file.hasDistortion)
            console.warn(Error(Text::tr("its lens distortion is left out of the picture"), m_cameras));
        if (!loadedField.dataFrame) {
            throw Error(
                Text::tr("a data set's cameras cannot be placed in this field: %1. Give --pose, in the "
                         "field's own frame")
                    .arg(loadedField.dataFrame.error().cause()),
                loadedField.path);
        }
        return loadedField.dataFrame->carried(frameAmong(file.cameras, m_cameras), file.appliedTransform);
    }

    static void report(const nerf::LoadedField& loadedField, const nerf::Pinhole& camera,
                       const nerf::RenderSettings& settings, Console& console)
    {
        const nerf::PoseMatrix pose = camera.pose.affine();
        if (!console.wantsJson()) {
            console.print(printable(loadedField.title));
            console.print(printable(Text::tr("found    %1").arg(loadedField.recognised.join(", "))));
            if (!loadedField.assumed.isEmpty())
                console.print(Text::tr("assumed  %1").arg(loadedField.assumed.join(", ")));
            return console.print(Text::tr("camera   %1, focal length %2; %3 samples from %4 to %5")
                                     .arg(Spelling<QSize>::write(camera.size), roundedText(camera.focal),
                                          QString::number(settings.samples), roundedText(settings.near),
                                          roundedText(settings.far)));
        }
        JsonWriter json;
        json.member("path", loadedField.path);
        json.member("step", loadedField.step);
        json.member("found", loadedField.recognised);
        json.member("assumed", loadedField.assumed);
        json.array("matrix", [&] {
            for (const double value : std::span(pose.data(), pose.size()))
                json.value(value);
        });
        json.member("focal", camera.focal);
        json.member("near", settings.near);
        json.member("far", settings.far);
        json.member("samples", std::int64_t(settings.samples));
        json.finish(console.out());
    }

    QString m_output;
    QString m_pose;
    QString m_cameras;
    std::optional<int> m_frame;
    nerf::RenderSpec m_spec;
    CheckpointChoice m_choice;
};

} // namespace

std::unique_ptr<Command> makeRenderCommand()
{
    return std::make_unique<RenderCommand>();
}

} // namespace tensorscope
