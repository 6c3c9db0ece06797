#include "app/commands/Commands.h"
#include "app/commands/FieldReport.h"
#include "app/files/OutputGuard.h"
#include "model/core/Numbers.h"
#include "model/nerf/DataSetReader.h"
#include "model/nerf/RenderSpec.h"
#include "model/run/RunState.h"
#include "model/run/TensorTrack.h"
#include "readers/containers/remote/Remotes.h"
#include "readers/formats/cameras/CameraFiles.h"
#include "views/export/FigureFile.h"
#include "views/render/PictureFiles.h"

#include <QDir>

namespace tensorscope {
namespace {

class RenderCommand : public Command {
public:
    Info info() const override
    {
        return {"render", "PATH", Text::tr("A radiance field in colour, or its depth, from a camera"),
                "tensorscope render logs/lego -o lego.png\n"
                "tensorscope render logs/lego --cameras data/lego/transforms_test.json --frame 3 -o 3.png\n"
                "tensorscope render logs/lego --turntable 60 -o frames/"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            outputField(m_output, "OUT",
                        Text::tr(".png, or .npy for values from 0 to 1; for numbered frames, also a folder")),
            field("pose", m_pose, "FILE",
                  Text::tr("A 4x4 camera-to-world matrix as .npy or text; it looks along -z, with y up")),
            field("cameras", m_cameras, "FILE", Text::tr("A data set's transforms.json")),
            within({0, 1e9},
                   field("frame", m_frame, "N",
                         Text::tr("Which of those cameras, or of those found with the run, counted from 0"))),
            within({1, 3600}, field("turntable", m_turntable, "N",
                                    Text::tr("N numbered frames, once around the scene"))),
            flag("every-step", m_wantsEveryStep, Text::tr("A numbered frame for each checkpoint")),
        };
        return own + m_spec.fields() + m_choice.fields() + console.jsonOption();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (int(!m_pose.isEmpty()) + int(m_spec.matrix.has_value()) + int(m_spec.orbit.has_value())
                + int(!m_cameras.isEmpty() || m_frame)
            > 1)
            throw Error(Text::tr("give one camera: --pose, --matrix, --camera, or --cameras with --frame"));
        if (m_wantsEveryStep && (m_turntable || m_choice.step))
            throw Error(
                Text::tr("give --every-step or %1, not both").arg(m_turntable ? "--turntable" : "--step"));
        if (m_spec.showsDepth)
            console.warnOfFlags({"background"}, Text::tr("with --depth"));
        if (!m_pose.isEmpty())
            m_spec.matrix = readPose(locationOf(m_pose)).affine();

        const Snapshot snapshot = console.openAt(arguments, m_choice.step);
        const nerf::LoadedField loadedField = load(snapshot, m_choice, console);
        const std::optional<nerf::Pinhole> chosen = chosenCamera(loadedField, snapshot, console);
        const nerf::Pinhole camera = m_spec.cameraFor(loadedField, chosen);
        const nerf::RenderSettings settings = m_spec.settingsFor(loadedField, chosen);
        if (m_turntable)
            writeTurntable(loadedField, chosen, snapshot, console);
        else if (m_wantsEveryStep)
            writeSteps(loadedField, camera, settings, snapshot, console);
        else
            writePicture(loadedField, camera, settings, m_output, snapshot, console);
        report(loadedField, camera, settings, console);
        return Done;
    }

private:
    nerf::LoadedField load(const Snapshot& snapshot, const CheckpointChoice& choice, Console& console) const
    {
        // For its warnings, and to refuse a step that is not there.
        const CatalogPointer catalog = choice.catalog(snapshot, console);
        const RunEntry entry = checkpointRun(snapshot, choice.run);
        const TensorAddress address{entry.address.source, entry.address.run,
                                    partAt(*entry.run, choice.part, choice.step).name};
        nerf::Cache cache;
        nerf::LoadedField loadedField =
            nerf::loadField(snapshot, address, choice.step, m_spec.model, cache, console.task());
        warnOfField(console, loadedField);
        if (const std::optional<Error> problem = loadedField.field->colourProblem())
            throw problem->naming(loadedField.path);
        return loadedField;
    }

    void writePicture(const nerf::LoadedField& loadedField, const nerf::Pinhole& camera,
                      const nerf::RenderSettings& settings, const QString& path, const Snapshot& snapshot,
                      Console& console) const
    {
        const auto render = [&](const Task& task) {
            return loadedField.field->render(camera, settings, task);
        };
        console.write({.data = nerf::pictureFiles(render, m_spec.showsDepth)}, {}, path, snapshot);
    }

    /// Their folder is made, once it is known that none would replace what must stay.
    QStringList framePaths(const std::vector<std::int64_t>& numbers, const Snapshot& snapshot) const
    {
        const QString suffix = suffixOf(m_output);
        const bool isFolder = suffix.isEmpty() || QDir(m_output).exists();
        if (m_output.isEmpty() || (!isFolder && suffix != u"png" && suffix != u"npy"))
            throw Error(
                Text::tr("say where the frames go with -o: a folder, or a name that ends in .png or .npy"),
                m_output);
        const QString model = isFolder ? QDir(m_output).filePath("frame.png") : m_output;
        QStringList paths;
        for (const std::int64_t number : numbers) {
            paths << numberedPath(model, number, numbers.back());
            requireReplaceable(paths.back(), snapshot);
        }
        if (const QString folder = QFileInfo(model).path(); !QDir().mkpath(folder))
            throw Error(Text::tr("the folder cannot be made"), folder, Error::Kind::Io);
        return paths;
    }

    void writeTurntable(const nerf::LoadedField& loadedField, const std::optional<nerf::Pinhole>& chosen,
                        const Snapshot& snapshot, Console& console) const
    {
        std::vector<std::int64_t> frames(*m_turntable);
        std::iota(frames.begin(), frames.end(), 0);
        const QStringList paths = framePaths(frames, snapshot);
        nerf::RenderSpec spec = m_spec;
        for (const std::int64_t frame : frames) {
            spec.turn = m_spec.turn.value_or(0) + 360 * double(frame) / *m_turntable;
            writePicture(loadedField, spec.cameraFor(loadedField, chosen),
                         spec.settingsFor(loadedField, chosen), paths[frame], snapshot, console);
        }
    }

    /// All are seen as the newest is.
    void writeSteps(const nerf::LoadedField& newest, const nerf::Pinhole& camera,
                    const nerf::RenderSettings& settings, const Snapshot& snapshot, Console& console) const
    {
        if (!newest.step)
            throw Error(Text::tr("it has no steps: open the folder of a run with numbered checkpoints"),
                        newest.path);
        const std::vector<Step> steps = TensorTrack(snapshot, newest.address).steps();
        const QStringList paths = framePaths(steps, snapshot);
        CheckpointChoice choice = m_choice;
        choice.part = newest.address.part;
        for (qsizetype index = 0; index < paths.size(); ++index) {
            choice.step = steps[index];
            writePicture(choice.step == newest.step ? newest : load(snapshot, choice, console), camera,
                         settings, paths[index], snapshot, console);
        }
    }

    const nerf::TrainingCamera& frameAmong(const std::vector<nerf::TrainingCamera>& cameras,
                                           const QString& path) const
    {
        const int frame = m_frame.value_or(0);
        if (cameras.empty())
            throw Error(Text::tr("it holds no cameras: give a transforms.json with --cameras"), path);
        if (frame >= std::ssize(cameras))
            throw Error(
                Text::tr("there is no frame %1: it has frames 0 to %2").arg(frame).arg(cameras.size() - 1),
                path);
        return cameras[frame];
    }

    /// In the field's own frame.
    std::optional<nerf::Pinhole> chosenCamera(const nerf::LoadedField& loadedField, const Snapshot& snapshot,
                                              Console& console) const
    {
        if (m_cameras.isEmpty() && !m_frame)
            return std::nullopt;
        const std::vector<nerf::TrainingCamera> cameras =
            nerf::trainingCameras(loadedField, snapshot, m_cameras, console.task());
        const QString& path = m_cameras.isEmpty() ? loadedField.path : m_cameras;
        const nerf::TrainingCamera& chosen = frameAmong(cameras, path);
        if (chosen.isDistorted)
            console.warn(Error(Text::tr("its lens distortion is left out of the picture"), path));
        return chosen.camera;
    }

    static void report(const nerf::LoadedField& loadedField, const nerf::Pinhole& camera,
                       const nerf::RenderSettings& settings, Console& console)
    {
        const nerf::PoseMatrix pose = camera.pose.affine();
        if (!console.wantsJson()) {
            printField(console, loadedField);
            return console.print(Text::tr("camera   %1, focal length %2; %3 samples from %4 to %5")
                                     .arg(Spelling<QSize>::write(camera.size), roundedText(camera.focal),
                                          QString::number(settings.samples), roundedText(settings.near),
                                          roundedText(settings.far)));
        }
        JsonWriter json;
        writeFieldMembers(json, loadedField);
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
    std::optional<int> m_turntable;
    bool m_wantsEveryStep = false;
    nerf::RenderSpec m_spec;
    CheckpointChoice m_choice;
};

} // namespace

std::unique_ptr<Command> makeRenderCommand()
{
    return std::make_unique<RenderCommand>();
}

} // namespace tensorscope
