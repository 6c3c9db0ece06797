#include "readers/folders/walk/IgnoreRules.h"

#include "readers/FileNames.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope {

bool isMediaName(const QString& name)
{
    static const QSet<QString> media{"jpg",  "jpeg", "png", "bmp", "gif", "webp", "tif",
                                     "tiff", "exr",  "ppm", "pgm", "dcm", "wav",  "flac",
                                     "mp3",  "ogg",  "mp4", "avi", "mov", "mkv",  "webm"};
    return media.contains(extensionOf(name));
}

QString reasonToPassFile(const QString& name)
{
    if (hasUnfinishedName(name))
        return Text::tr("its download or save has not finished");
    if (name.endsWith(u".cache"))
        return Text::tr("it seems to be a data set's index");
    const bool isRays = name.endsWith(u".tune_metadata") || name.startsWith(u"basic-variant-state-")
                     || name.startsWith(u"searcher-state-") || name == u"tuner.pkl"
                     || name == u"trainable.pkl";
    return isRays ? Text::tr("Ray Tune's own state") : QString();
}

QString reasonToPassFolder(const QString& name)
{
    static const QSet<QString> packages{"node_modules", "site-packages", "dist-packages", "__pycache__"};
    if (name.startsWith('.') && name != u".hydra")
        return Text::tr("a hidden folder");
    if (packages.contains(name))
        return Text::tr("installed or compiled code");
    const bool isTemporary = name.startsWith(u"tmp-checkpoint-") || name.contains(u"orbax-checkpoint-tmp")
                          || name == u"variables_temp" || (name.contains(u"ckpt") && name.contains(u"_temp"));
    if (isTemporary)
        return Text::tr("a checkpoint that is still being saved");
    return {};
}

QString reasonToPassContents(const FolderEntries& entries)
{
    const auto marksEnvironment = [](const FolderEntry& entry) {
        return entry.name == u"pyvenv.cfg" || entry.name == u"conda-meta";
    };
    return std::ranges::any_of(entries, marksEnvironment) ? Text::tr("a Python environment") : QString();
}

bool isTrackersOwn(const QString& folder, const FolderEntries& entries, const QString& subfolder)
{
    static const QStringList ofMlflow{"metrics", "params", "tags", "inputs", "outputs", "datasets", "traces"};
    static const QRegularExpression mlflowFolder(R"(/(\d+|(m-)?[\da-f]{32})$)");
    static const QRegularExpression wandbFiles(R"(run-\d{8}_\d{6}-[^/]+/files$)");
    const auto holds = [&](QStringView ending) {
        return std::ranges::any_of(entries,
                                   [&](const FolderEntry& entry) { return entry.name.endsWith(ending); });
    };
    if (ofMlflow.contains(subfolder))
        return holds(u"meta.yaml") && matchable(folder).contains(mlflowFolder);
    // A copy may have made a second folder of the link.
    if (subfolder == u"latest-run")
        return folder.endsWith(u"/wandb");
    if (subfolder == u".trash")
        return folder.endsWith(u"/mlruns");
    if (subfolder == u"logs" || subfolder == u"tmp")
        return holds(u".wandb");
    return (subfolder == u"media" || subfolder == u"code") && matchable(folder).contains(wandbFiles);
}

bool isPlainlyNoRunFile(const QString& name)
{
    static const QSet<QString> others{"py",  "pyc", "pyi",  "ipynb", "c",    "cc",  "cpp", "cu",
                                      "h",   "hpp", "js",   "sh",    "so",   "o",   "a",   "md",
                                      "rst", "tex", "pdf",  "svg",   "html", "css", "xml", "toml",
                                      "ini", "cfg", "yaml", "yml",   "lock", "obj", "stl", "tscope"};
    return name.startsWith('.') || isMediaName(name)
        || (others.contains(extensionOf(name)) && name != u"meta.yaml");
}

} // namespace tensorscope
