#include "readers/formats/cameras/DataSets.h"

#include "readers/containers/remote/Remotes.h"
#include "readers/formats/cameras/CameraFiles.h"
#include "readers/formats/picture/Picture.h"

namespace tensorscope {
namespace {

using Cameras = std::vector<nerf::TrainingCamera>;

/// nerfstudio stores a path as the list of its parts: `[/, data, lego]`.
QString pathOfSetting(const QString& text)
{
    if (!text.startsWith('[') || !text.endsWith(']'))
        return text;
    return text.sliced(1, text.size() - 2).split(", ").join('/').replace("//", "/");
}

/// Where a run's settings say that its data lies. A relative path starts from where the trainer was started,
/// which is not recorded, but is nearly always a little way above the run.
QStringList dataFoldersOf(const Properties& settings, const QString& runFolder)
{
    constexpr int mostLevelsUp = 5;
    QStringList folders;
    for (const char* name : {"datadir", "dataset.basedir", "root_dir", "data", "source_path"}) {
        const auto found = settings.find(name);
        const QString path = found == settings.end() ? QString() : pathOfSetting(propertyText(found->second));
        if (path.startsWith('/'))
            folders << originOf(runFolder) + path;
        QString start = runFolder;
        for (int level = 0; level <= mostLevelsUp && !path.isEmpty() && !path.startsWith('/'); ++level) {
            folders << childPath(start, path.startsWith(u"./") ? path.sliced(2) : path);
            start = folderOf(start);
        }
    }
    return folders;
}

class DataSetFiles : public nerf::DataSetReader {
public:
    explicit DataSetFiles(Location opened)
        : m_opened(std::move(opened))
    {
    }

    Cameras cameras(const nerf::LoadedField& loadedField, const Run& run, const QString& file,
                    const Task& task) const override
    {
        Cameras found = loadedField.cameras;
        if (!file.isEmpty() || found.empty()) {
            const QString path = file.isEmpty() ? findTransforms(loadedField, run) : file;
            found = path.isEmpty() ? Cameras() : camerasIn(path, loadedField);
        }
        for (nerf::TrainingCamera& camera : found) {
            task.throwIfStopped();
            camera.photograph = findPhotograph(camera.photograph);
        }
        return found;
    }

    Tensor photograph(const QString& path) const override
    {
        return withErrorPath(path, [&] { return decodePicture(fileAt(path).bytes()); });
    }

private:
    /// The user may name cameras that lie elsewhere than the field.
    Location fileAt(const QString& path) const
    {
        return originOf(path) == originOf(m_opened.path()) ? m_opened.withPath(path) : locationOf(path);
    }

    /// A place that cannot be looked into holds nothing.
    bool isFile(const QString& path) const
    {
        return attempt([&] { return fileAt(path).isFile(); }).value_or(false);
    }

    QString findTransforms(const nerf::LoadedField& loadedField, const Run& run) const
    {
        const QString saved = folderOf(loadedField.path);
        for (const QString& folder : QStringList{saved, run.folder} + dataFoldersOf(run.hparams, saved)) {
            // nerfstudio's settings may name the file itself.
            if (folder.endsWith(u".json") && isFile(folder))
                return folder;
            for (const char* name : {"transforms_train.json", "transforms.json"}) {
                if (isFile(childPath(folder, name)))
                    return childPath(folder, name);
            }
        }
        return {};
    }

    /// Gaussian Splatting's older list of cameras leaves the suffix out.
    QString findPhotograph(const QString& path) const
    {
        for (const char* suffix : {"", ".png", ".jpg", ".JPG", ".jpeg"}) {
            if (!path.isEmpty() && isFile(path + suffix))
                return path + suffix;
        }
        return {};
    }

    Cameras camerasIn(const QString& path, const nerf::LoadedField& loadedField) const
    {
        CameraFile file = readTransforms(fileAt(path));
        if (!loadedField.dataFrame) {
            throw Error(Text::tr("a data set's cameras cannot be placed in this field: %1. The render "
                                 "command takes a --pose "
                                 "in the field's own frame")
                            .arg(loadedField.dataFrame.error().cause()),
                        loadedField.path);
        }
        // The Blender scenes give only an angle, and all their photographs are of one size.
        std::optional<QSize> size;
        if (!file.statesSize) {
            if (const auto first =
                    attempt([&] { return photograph(file.cameras.front().photograph).shape(); }))
                size = QSize(int(first->at(1)), int(first->at(0)));
        }
        for (nerf::TrainingCamera& each : file.cameras) {
            each.camera = loadedField.dataFrame->carried(each.camera.resized(size.value_or(each.camera.size)),
                                                         file.appliedTransform);
            each.isDistorted = file.hasDistortion;
        }
        return file.cameras;
    }

    Location m_opened;
};

} // namespace

std::shared_ptr<const nerf::DataSetReader> dataSetsBeside(const Location& opened)
{
    return std::make_shared<DataSetFiles>(opened);
}

} // namespace tensorscope
