#include "readers/folders/walk/FoundFolder.h"

#include "readers/folders/files/SideFiles.h"
#include "readers/folders/walk/IgnoreRules.h"

namespace tensorscope {
namespace {

using namespace std::chrono_literals;

/// A change within the same tick of the file system's clock leaves a folder's time as it is, so a fresh one
/// is listed again at once. Some mounts never change that time, so every folder is listed now and then: the
/// less often, the more of it is of no use.
Clock::duration pauseBeforeListing(const FileStamp& stamp, std::int64_t unreadFiles)
{
    const auto age = std::chrono::system_clock::now().time_since_epoch()
                   - std::chrono::nanoseconds(stamp.modifiedNanoseconds);
    return std::chrono::abs(age) < 2s
             ? 0ms
             : std::clamp<std::chrono::milliseconds>(unreadFiles * 200ms, 30s, 10min);
}

/// Gives the files that are worth opening.
FolderEntries sortEntries(FoundFolder& folder, const FolderEntries& entries)
{
    FolderEntries files;
    for (const FolderEntry& entry : entries) {
        const auto pass = [&](const QString& reason) {
            folder.passedOver.push_back({folder.location.child(entry.name).path(), reason});
        };
        if (entry.kind == FolderEntry::Kind::Folder
            && isTrackersOwn(folder.location.path(), entries, entry.name))
            continue;
        if (entry.kind == FolderEntry::Kind::Folder)
            folder.subfolders.push_back(entry);
        else if (entry.kind == FolderEntry::Kind::Special)
            pass(Text::tr("a pipe, socket or device"));
        else if (entry.kind == FolderEntry::Kind::BrokenLink)
            pass(Text::tr("a link that leads nowhere"));
        else if (const QString reason = reasonToPassFile(entry.name); !reason.isEmpty())
            pass(reason);
        else if (sideFileNames().contains(entry.name) || !isPlainlyNoRunFile(entry.name))
            files.push_back(entry);
        else
            folder.otherNames << entry.name;
    }
    return files;
}

/// What a listing that failed did not get to is still there, for all that we know.
void addKnownEntries(FolderEntries& entries, const FoundFolder& folder)
{
    std::ranges::copy(folder.subfolders, std::back_inserter(entries));
    for (const QString& name : folder.otherNames)
        entries.push_back({name});
    for (const FoundFile& file : folder.files) {
        if (!file.folderFormat)
            entries.push_back({file.location.name(), FolderEntry::Kind::File, file.isLink});
    }
    std::ranges::stable_sort(entries, NaturalOrder(), &FolderEntry::name);
    entries.erase(std::ranges::unique(entries, {}, &FolderEntry::name).begin(), entries.end());
}

const FolderCheckpointFormat* checkpointFormatOf(const FoundFolder& folder)
{
    return folder.files.empty() ? nullptr : folder.files.back().folderFormat;
}

/// Removes the entries of the checkpoint that a folder is. Gives its format, unless it is passed over.
const FolderCheckpointFormat* takeCheckpoint(FoundFolder& folder, FolderEntries& entries,
                                             const FolderCheckpointFormat* known)
{
    const bool keepsKnown = known && folder.problem;
    const FolderCheckpointFormat* format = keepsKnown ? known : recogniseFolder(folder.location, entries);
    if (!format)
        return nullptr;
    QString reason;
    if (!keepsKnown && !format->lastWritten.isEmpty() && !hasFileNamed(entries, format->lastWritten))
        reason =
            Text::tr("a checkpoint whose save has not finished: it has no \"%1\"").arg(format->lastWritten);
    else if (format->holdsData && folder.dataHint == DataHint::Certain)
        reason = Text::tr("it seems to be a data set");
    folder.checkpointEntries =
        std::int64_t(std::erase_if(entries, [&](const FolderEntry& entry) { return format->owns(entry); }));
    if (reason.isEmpty())
        return format;
    folder.passedOver.push_back({folder.location.path(), reason});
    return nullptr;
}

} // namespace

bool FoundFolder::update()
{
    const Clock::time_point now = Clock::now();
    // If the system cannot tell, listing it will say why.
    const std::optional<FileStamp> current =
        attempt([&] { return location.status(); }).value_or(std::nullopt);
    const bool isTouched = current != stamp;
    if (!isTouched && !problem && now < listAgainAt)
        return false;

    const bool isReplaced = isTouched && (!current || !stamp || !current->isSameFile(*stamp));
    const bool hasNewEntries = listAgain();
    stamp = current;
    const std::int64_t unread =
        checkpointEntries + samples.media + (includesSamples ? 0 : samples.plain + samples.hinted);
    listAgainAt = now + (stamp ? pauseBeforeListing(*stamp, unread) : 0s);
    if (isTouched || hasNewEntries)
        changedAt = now;
    return hasNewEntries || isReplaced;
}

bool FoundFolder::listAgain()
{
    std::int64_t media = 0;
    FolderListing listing = location.list([&](const FolderEntry& entry) {
        const bool isMedia = entry.kind == FolderEntry::Kind::File && isMediaName(entry.name);
        media += int(isMedia);
        return !isMedia;
    });
    if (listing.problem && listing.problem->kind() == Error::Kind::Io)
        addKnownEntries(listing.entries, *this);

    FoundFolder now{location, name, dataHint, includesSamples};
    now.problem = listing.problem;
    now.reasonToPass = name == u"." ? QString() : reasonToPassContents(listing.entries);
    const FolderCheckpointFormat* checkpoint =
        takeCheckpoint(now, listing.entries, checkpointFormatOf(*this));
    const FolderEntries all =
        now.reasonToPass.isEmpty() ? sortEntries(now, listing.entries) : FolderEntries();
    FolderEntries others = all;
    if (name != u".")
        now.samples = removeSamples(location, dataHint, others);
    now.samples.media = media;
    now.samples.hasRunFiles |= checkpoint != nullptr;
    const FolderEntries& wanted = includesSamples ? all : others;

    const auto isSameFile = [](const FolderEntry& entry, const FoundFile& file) {
        return entry.name == file.location.name() && entry.isLink == file.isLink;
    };
    const auto outline = [](const FoundFolder& of) {
        // Past a data set's size, more samples change nothing.
        return std::tuple(of.subfolders, of.otherNames, of.passedOver, of.reasonToPass, of.problem,
                          std::min(1.0, of.samples.share(of.dataHint, false)),
                          std::min(1.0, of.samples.share(of.dataHint, true)));
    };
    const bool keepsCheckpoint = checkpoint == checkpointFormatOf(*this);
    const bool isSame = keepsCheckpoint && outline(now) == outline(*this)
                     && std::ranges::equal(
                            wanted, std::span(files).first(files.size() - (checkpoint ? 1 : 0)), isSameFile);
    samples = now.samples;
    checkpointEntries = now.checkpointEntries;
    if (isSame)
        return false;

    QHash<QString, FoundFile*> earlier;
    for (FoundFile& file : files)
        earlier.insert(file.path(), &file);
    for (const FolderEntry& entry : wanted) {
        const Location child = location.child(entry.name);
        FoundFile* const known = earlier.value(child.path());
        FoundFile& file = now.files.emplace_back(known ? std::move(*known) : FoundFile());
        file.location = child;
        file.isLink = entry.isLink;
    }
    if (checkpoint)
        now.files.push_back(keepsCheckpoint ? std::move(files.back())
                                            : foundFolderCheckpoint(location, *checkpoint));
    *this = std::move(now);
    return true;
}

bool FoundFolder::holdsRun() const
{
    return samples.hasRunFiles
        || std::ranges::any_of(files, [](const FoundFile& file) { return file.log != nullptr; });
}

const FoundFile* FoundFolder::findFile(const QString& fileName) const
{
    const auto found = std::ranges::find_if(files, [&](const FoundFile& file) {
        return file.path().endsWith(fileName) && file.location.name() == fileName;
    });
    return found == files.end() ? nullptr : &*found;
}

const FoundFolder* FoundFolder::findChild(const QString& folderName) const
{
    const auto found = std::ranges::find_if(children, [&](const FoundFolder* child) {
        return child->name.endsWith(folderName) && child->location.name() == folderName;
    });
    return found == children.end() ? nullptr : *found;
}

std::vector<const FoundFile*> FoundFolder::logs(LogKind kind) const
{
    std::vector<const FoundFile*> found;
    for (const FoundFile& file : files) {
        if (file.isLog(kind))
            found.push_back(&file);
    }
    return found;
}

bool FoundFolder::contains(const QString& entryName) const
{
    return findFile(entryName) || otherNames.contains(entryName)
        || std::ranges::count(subfolders, entryName, &FolderEntry::name) > 0;
}

} // namespace tensorscope
