#include "readers/folder/FolderTree.h"

#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "readers/folder/PassingOver.h"
#include "readers/folder/SideFiles.h"

#include <set>

namespace tensorscope {
namespace {

using namespace std::chrono_literals;

/// What has not changed for this long is looked at no more often than every `quietPause`.
constexpr auto quietAfter = 10s;
constexpr auto quietPause = 900ms;

/// A change within the same tick of the file system's clock leaves a folder's time as it is, so a fresh one
/// is listed again at once. Some mounts never change that time, so every folder is listed now and then.
Clock::duration pauseBeforeListing(const FileStamp& stamp)
{
    const auto age = std::chrono::system_clock::now().time_since_epoch()
                   - std::chrono::nanoseconds(stamp.modifiedNanoseconds);
    return std::chrono::abs(age) < 2s ? 0s : 30s;
}

void sortEntries(FoundFolder& folder, const FolderListing& listing, FolderListing& files)
{
    for (const FolderEntry& entry : listing) {
        const auto pass = [&](const QString& reason) {
            folder.passedOver.push_back({childPath(folder.path, entry.name), reason});
        };
        if (entry.kind == FolderEntry::Kind::Folder)
            folder.subfolders.push_back(entry);
        else if (entry.kind == FolderEntry::Kind::Special)
            pass(Text::tr("a pipe, socket or device"));
        else if (entry.kind == FolderEntry::Kind::BrokenLink)
            pass(Text::tr("a link that leads nowhere"));
        else if (hasUnfinishedName(entry.name))
            pass(Text::tr("its download or save has not finished"));
        else if (sideFileNames().contains(entry.name) || !isPlainlyNoRunFile(entry.name))
            files.push_back(entry);
    }
}

/// Gives whether anything in it that matters has come or gone.
bool listAgain(FoundFolder& folder)
{
    const bool isRoot = folder.name == u".";
    const Result<FolderListing> listing =
        attempt([&] { return isRoot ? listFolder(folder.path) : listFolder(folder.path, isPlainlyDataSet); });
    FoundFolder now{.path = folder.path, .name = folder.name};
    FolderListing files;
    if (listing && !isRoot)
        now.reasonToPass = reasonToPassContents(*listing);
    if (!listing)
        now.problem = listing.error();
    else if (now.reasonToPass.isEmpty())
        sortEntries(now, *listing, files);
    now.holdsOnlySamples = folder.holdsOnlySamples = listing && holdsOnlySamples(*listing);

    const auto isSameFile = [](const FolderEntry& entry, const FoundFile& file) {
        return entry.name == fileNameOf(file.path) && entry.isLink == file.isLink;
    };
    const auto outline = [](const FoundFolder& of) {
        return std::tie(of.subfolders, of.passedOver, of.reasonToPass, of.problem);
    };
    if (outline(now) == outline(folder) && std::ranges::equal(files, folder.files, isSameFile))
        return false;

    QHash<QString, FoundFile*> earlier;
    for (FoundFile& file : folder.files)
        earlier.insert(file.path, &file);
    for (const FolderEntry& entry : files) {
        const QString path = childPath(folder.path, entry.name);
        FoundFile& file =
            now.files.emplace_back(earlier.contains(path) ? std::move(*earlier[path]) : FoundFile());
        file.path = path;
        file.isLink = entry.isLink;
    }
    folder = std::move(now);
    return true;
}

} // namespace

/// Goes through the tree a level at a time. Links come last, so that a folder is known by its own name.
class FolderTree::Walk {
public:
    Walk(FolderTree& tree, const Task& task)
        : m_tree(tree)
        , m_task(task)
    {
        // A link to a folder above would lead through everything around the opened one.
        for (QString path = tree.m_root; folderOf(path) != path;) {
            path = folderOf(path);
            if (const auto stamp = folderStampOf(path))
                m_seen.insert({stamp->device, stamp->inode});
        }
        if (const auto stamp = folderStampOf(tree.m_root))
            m_seen.erase({stamp->device, stamp->inode});
    }

    void run()
    {
        std::vector<FoundFolder*> level{&known(m_tree.m_root, ".")};
        while (!level.empty()) {
            listNew(level);
            std::vector<FoundFolder*> next;
            for (FoundFolder* folder : level)
                enter(*folder, next);
            level = next.empty() ? std::exchange(m_links, {}) : next;
        }
        m_tree.m_reached = std::move(m_reached);
        m_tree.m_passedOver = std::move(m_passedOver);
        std::erase_if(m_tree.m_known,
                      [this](const auto& entry) { return !m_wanted.contains(&entry.second); });
    }

private:
    FoundFolder& known(const QString& path, const QString& name)
    {
        FoundFolder& folder = m_tree.m_known.try_emplace(name, FoundFolder{path, name}).first->second;
        m_wanted.insert(&folder);
        return folder;
    }

    void listNew(std::vector<FoundFolder*> folders)
    {
        std::erase_if(folders, [](const FoundFolder* folder) { return folder->stamp.has_value(); });
        m_tree.poll(folders, true, m_task);
    }

    void enter(FoundFolder& folder, std::vector<FoundFolder*>& next)
    {
        constexpr std::size_t mostFolders = 100'000;
        if (folder.stamp && !m_seen.insert({folder.stamp->device, folder.stamp->inode}).second)
            return m_passedOver.push_back(
                {folder.path, Text::tr("a link to a folder that is above or already open")});
        m_reached.push_back(&folder);
        if (!folder.reasonToPass.isEmpty())
            return m_passedOver.push_back({folder.path, folder.reasonToPass});
        if (hasClassFolders(folder))
            return m_passedOver.push_back({folder.path, Text::tr("its folders seem to be a data set")});

        for (const FolderEntry& entry : folder.subfolders) {
            const QString path = childPath(folder.path, entry.name);
            const QString reason = m_wanted.size() < mostFolders
                                     ? reasonToPassFolder(path)
                                     : Text::tr("past the limit of %1 folders").arg(groupedText(mostFolders));
            if (reason.isEmpty())
                (entry.isLink ? m_links : next).push_back(&known(path, childPath(folder.name, entry.name)));
            else
                m_passedOver.push_back({path, reason});
        }
    }

    /// Whether it has many folders, and some from all along the list hold nothing but samples.
    bool hasClassFolders(const FoundFolder& folder)
    {
        constexpr std::size_t tried = 8;
        if (folder.subfolders.size() <= 2 * tried || folder.name == u".")
            return false;
        for (std::size_t trial = 0; trial < tried; ++trial) {
            const QString& name =
                folder.subfolders[trial * (folder.subfolders.size() - 1) / (tried - 1)].name;
            FoundFolder& inner = known(childPath(folder.path, name), childPath(folder.name, name));
            listNew({&inner});
            if (!inner.holdsOnlySamples)
                return false;
        }
        return true;
    }

    FolderTree& m_tree;
    const Task& m_task;
    std::set<std::pair<std::uint64_t, std::uint64_t>> m_seen;
    std::set<const FoundFolder*> m_wanted;
    std::vector<FoundFolder*> m_links;
    std::vector<FoundFolder*> m_reached;
    std::vector<PassedOver> m_passedOver;
};

FolderTree::FolderTree(QString root)
    : m_root(std::move(root))
{
}

FoundFile::Change FolderTree::update(const Task& task)
{
    const bool includesQuiet = Clock::now() - m_quietPolledAt >= quietPause;
    if (includesQuiet)
        m_quietPolledAt = Clock::now();
    poll(m_reached, includesQuiet, task);
    if (m_needsWalk) {
        m_hasChanged = true;
        Walk(*this, task).run();
        m_needsWalk = false;
    }
    const bool hasGrown = m_hasGrown.exchange(false);
    if (m_hasChanged.exchange(false))
        return FoundFile::Change::Other;
    return hasGrown ? FoundFile::Change::Grown : FoundFile::Change::None;
}

void FolderTree::poll(const std::vector<FoundFolder*>& folders, bool includesQuiet, const Task& task)
{
    const Clock::time_point now = Clock::now();
    const auto isDue = [&](Clock::time_point changedAt) {
        return includesQuiet || now - changedAt < quietAfter;
    };
    parallelFor(std::ssize(folders), task.quiet(), [&](std::int64_t index) {
        FoundFolder& folder = *folders[index];
        bool hasNewEntries = false;
        if (isDue(folder.changedAt)) {
            const std::optional<FileStamp> stamp = folderStampOf(folder.path);
            const bool isTouched = stamp != folder.stamp;
            if (isTouched || folder.problem || now >= folder.listAgainAt) {
                const bool isReplaced = !stamp || !folder.stamp || !stamp->isSameFile(*folder.stamp);
                hasNewEntries = listAgain(folder);
                folder.stamp = stamp;
                folder.listAgainAt = now + (stamp ? pauseBeforeListing(*stamp) : 0s);
                if (isTouched || hasNewEntries)
                    folder.changedAt = now;
                if (hasNewEntries || (isTouched && isReplaced))
                    m_needsWalk = true;
            }
        }
        // Weights may be saved before the graph above them that makes them part of a SavedModel.
        const bool hasNewNeighbours =
            hasNewEntries || (folder.name.endsWith(u"variables") && now - folder.changedAt < quietAfter);
        for (FoundFile& file : folder.files) {
            if (hasNewNeighbours || isDue(file.changedAt))
                note(file.update(hasNewNeighbours));
        }
    });
}

void FolderTree::note(FoundFile::Change change)
{
    if (change == FoundFile::Change::Grown)
        m_hasGrown = true;
    else if (change == FoundFile::Change::Other)
        m_hasChanged = true;
}

} // namespace tensorscope
