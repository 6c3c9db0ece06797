#include "readers/folder/PassingOver.h"

#include "model/core/Error.h"
#include "readers/io/InputFile.h"

#include <QSet>

namespace tensorscope {
namespace {

QString extensionOf(const QString& name)
{
    // An event file's name ends in its host's, which may look like anything.
    const qsizetype dot = name.contains(u"tfevents") ? -1 : name.lastIndexOf('.');
    return dot < 0 ? QString() : name.mid(dot + 1).toLower();
}

bool isSample(const FolderEntry& entry)
{
    static const QSet<QString> media{"jpg",  "jpeg", "png", "bmp", "gif", "webp", "tif",
                                     "tiff", "exr",  "ppm", "pgm", "dcm", "wav",  "flac",
                                     "mp3",  "ogg",  "mp4", "avi", "mov", "mkv",  "webm"};
    return media.contains(extensionOf(entry.name));
}

bool isLabel(const FolderEntry& entry)
{
    static const QSet<QString> labels{"txt", "xml", "json"};
    return labels.contains(extensionOf(entry.name));
}

bool namesRunFile(const FolderEntry& entry)
{
    static const QStringList words{"tfevents", "ckpt",    "checkpoint", "model",
                                   "weights",  "metrics", "history"};
    return std::ranges::any_of(
        words, [&](const QString& word) { return entry.name.contains(word, Qt::CaseInsensitive); });
}

bool showsRunFiles(const QString& path, int levels, std::size_t& entriesLeft)
{
    const auto isEnough = [&](const FolderListing& sofar) { return sofar.size() >= entriesLeft; };
    const FolderListing listing =
        attempt([&] { return listFolder(path, isEnough); }).value_or(FolderListing());
    entriesLeft -= std::min(entriesLeft, listing.size());
    if (std::ranges::any_of(listing, namesRunFile))
        return true;
    return std::ranges::any_of(listing, [&](const FolderEntry& entry) {
        return levels > 0 && entriesLeft > 0 && entry.kind == FolderEntry::Kind::Folder
            && showsRunFiles(childPath(path, entry.name), levels - 1, entriesLeft);
    });
}

} // namespace

QString reasonToPassFolder(const QString& path)
{
    static const QSet<QString> packages{"node_modules", "site-packages", "dist-packages", "__pycache__"};
    static const QSet<QString> data{"data", "dataset", "datasets", "labels", "annotations"};

    const QString name = fileNameOf(path);
    if (name.startsWith('.'))
        return Text::tr("a hidden folder");
    if (packages.contains(name))
        return Text::tr("installed or compiled code");
    const bool isTemporary = name.startsWith(u"tmp-checkpoint-") || name.contains(u"orbax-checkpoint-tmp")
                          || name == u"variables_temp" || (name.contains(u"ckpt") && name.contains(u"_temp"));
    if (isTemporary)
        return Text::tr("a checkpoint that is still being saved");
    std::size_t entriesLeft = 1000;
    if (data.contains(name.toLower()) && !showsRunFiles(path, 3, entriesLeft))
        return Text::tr("it seems to be a data set");
    return {};
}

QString reasonToPassContents(const FolderListing& listing)
{
    const auto marksEnvironment = [](const FolderEntry& entry) {
        return entry.name == u"pyvenv.cfg" || entry.name == u"conda-meta";
    };
    if (std::ranges::any_of(listing, marksEnvironment))
        return Text::tr("a Python environment");
    return isPlainlyDataSet(listing) ? Text::tr("it seems to be a data set") : QString();
}

bool isPlainlyDataSet(const FolderListing& listing)
{
    constexpr std::size_t telling = 5000;
    const auto isData = [](const FolderEntry& entry) { return isSample(entry) || isLabel(entry); };
    if (listing.size() != telling)
        return false;
    const QString extension = extensionOf(listing.front().name);
    const auto isAlike = [&](const FolderEntry& entry) {
        return entry.kind == FolderEntry::Kind::File && !extension.isEmpty()
            && extensionOf(entry.name) == extension;
    };
    return std::ranges::all_of(listing, isData) || std::ranges::all_of(listing, isAlike);
}

bool holdsOnlySamples(const FolderListing& listing)
{
    constexpr int several = 5;
    const auto samples = std::ranges::count_if(listing, isSample);
    return samples >= several && samples + std::ranges::count_if(listing, isLabel) == std::ssize(listing);
}

bool isPlainlyNoRunFile(const QString& name)
{
    static const QSet<QString> others{"py",  "pyc",  "pyi",  "ipynb", "c",   "cc",    "cpp", "cu",  "h",
                                      "hpp", "js",   "sh",   "so",    "o",   "a",     "md",  "rst", "tex",
                                      "pdf", "svg",  "html", "css",   "xml", "toml",  "ini", "cfg", "yaml",
                                      "yml", "lock", "ply",  "obj",   "stl", "tscope"};
    return name.startsWith('.') || isSample({name}) || others.contains(extensionOf(name));
}

bool hasUnfinishedName(const QString& name)
{
    static const QSet<QString> endings{"part",       "partial", "crdownload", "download",
                                       "incomplete", "tmp",     "aria2"};
    return endings.contains(extensionOf(name)) || name.contains(u".tempstate");
}

} // namespace tensorscope
