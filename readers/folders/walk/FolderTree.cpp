#include "readers/folders/walk/FolderTree.h"

#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "readers/folders/walk/IgnoreRules.h"

#include <QScopeGuard>
#include <QSet>

#include <set>

namespace tensorscope {
namespace {

using namespace std::chrono_literals;

/// What has not changed for this long is looked at no more often than every `quietPause`.
constexpr auto quietAfter = 10s;
constexpr auto quietPause = 900ms;

/// A folder as one walk came upon it.
struct Visit {
    FoundFolder* folder;
    /// With links resolved. Inode numbers would not do: some mounts give every folder the same.
    QString realPath;
    /// An earlier visit; the root's is its own.
    std::size_t parent = 0;
    /// How far it goes towards a data set, with its subfolders if `sumsSubfolders`.
    double share = 0;
    bool sumsSubfolders = false;
    std::size_t subfoldersWithSamples = 0;
    double shareOfSubfolders = 0;
    /// Some of its subfolders were not entered, as those that were tried hold only samples.
    bool hasUntriedSubfolders = false;
    bool isDataSet = false;
};

} // namespace

/// Goes through the tree a level at a time. Links come last, so that a folder is known by its own name.
class FolderTree::Walk {
public:
    Walk(FolderTree& tree, const Task& task)
        : m_tree(tree)
        , m_task(task)
    {
    }

    void run()
    {
        const QString root = m_tree.m_root.resolved().path();
        // A link to a folder above would lead through everything around the opened one.
        for (const QString& start : {m_tree.m_root.path(), root}) {
            for (QString path = start; folderOf(path) != path;)
                m_seen << m_tree.m_root.withPath(path = folderOf(path)).resolved().path();
        }
        m_seen.remove(root);

        std::vector<Visit> level{{&known({m_tree.m_root, "."}), root}};
        while (!level.empty()) {
            std::vector<FoundFolder*> folders;
            std::ranges::transform(level, std::back_inserter(folders), &Visit::folder);
            listNew(folders);
            std::vector<Visit> next;
            for (const Visit& visit : level)
                enter(visit, next);
            level = next.empty() ? std::exchange(m_links, {}) : next;
        }
        findDataSets();

        m_tree.m_reached.clear();
        for (const Visit& visit : m_visits) {
            visit.folder->children.clear();
            visit.folder->parent = m_tree.m_reached.empty() ? nullptr : m_visits[visit.parent].folder;
            if (!m_tree.m_reached.empty())
                m_visits[visit.parent].folder->children.push_back(visit.folder);
            m_tree.m_reached.push_back(visit.folder);
        }
        m_tree.m_passedOver = std::move(m_passedOver);
        std::erase_if(m_tree.m_known,
                      [this](const auto& entry) { return !m_wanted.contains(&entry.second); });
    }

private:
    FoundFolder& known(const FoundFolder& fresh)
    {
        FoundFolder& folder = m_tree.m_known.try_emplace(fresh.name, fresh).first->second;
        m_wanted.insert(&folder);
        return folder;
    }

    FoundFolder& subfolder(const FoundFolder& of, const QString& name)
    {
        return known({of.location.child(name), childPath(of.name, name), dataHintOf(name, of.dataHint)});
    }

    void listNew(std::vector<FoundFolder*> folders)
    {
        std::erase_if(folders, [](const FoundFolder* folder) { return folder->stamp.has_value(); });
        m_tree.poll(folders, true, m_task);
    }

    void enter(Visit visit, std::vector<Visit>& next)
    {
        constexpr std::size_t mostFolders = 100'000;
        const FoundFolder& folder = *visit.folder;
        if (m_seen.contains(visit.realPath))
            return m_passedOver.push_back(
                {folder.location.path(), Text::tr("a link to a folder that is above or already open")});
        m_seen << visit.realPath;
        const QSet<QString> untried = untriedClassFolders(folder);
        visit.hasUntriedSubfolders = !untried.isEmpty();
        m_visits.push_back(visit);
        if (!folder.reasonToPass.isEmpty())
            return m_passedOver.push_back({folder.location.path(), folder.reasonToPass});

        for (const FolderEntry& entry : folder.subfolders) {
            if (untried.contains(entry.name))
                continue;
            const Location child = folder.location.child(entry.name);
            const QString reason = m_wanted.size() < mostFolders
                                     ? reasonToPassFolder(entry.name)
                                     : Text::tr("past the limit of %1 folders").arg(groupedText(mostFolders));
            if (!reason.isEmpty())
                m_passedOver.push_back({child.path(), reason});
            else if (entry.isLink)
                m_links.push_back(
                    {&subfolder(folder, entry.name), child.resolved().path(), m_visits.size() - 1});
            else
                next.push_back({&subfolder(folder, entry.name), childPath(visit.realPath, entry.name),
                                m_visits.size() - 1});
        }
    }

    /// The share of a data set that a folder holds if it has nothing but samples, and else 0. Its first
    /// subfolder speaks for the others.
    double shareIfOnlySamples(FoundFolder& folder, int levels = 4)
    {
        listNew({&folder});
        const bool hasOthers = std::ssize(folder.files)
                             > (folder.includesSamples ? folder.samples.plain + folder.samples.hinted : 0);
        if (folder.holdsRun() || folder.problem
            || (hasOthers && std::ranges::any_of(folder.files, &FoundFile::format)))
            return 0;
        if (folder.subfolders.empty())
            return folder.samples.share(folder.dataHint, false);
        return levels > 0 && !std::ranges::any_of(folder.subfolders, namesRunFile, &FolderEntry::name)
                 ? shareIfOnlySamples(subfolder(folder, folder.subfolders.front().name), levels - 1)
                 : 0;
    }

    /// A data set may have a million files in a thousand folders. If some from all along the list hold
    /// nothing but samples, the others are not listed.
    QSet<QString> untriedClassFolders(const FoundFolder& folder)
    {
        constexpr std::size_t trials = 8;
        const FolderEntries alike =
            folder.name == u"." ? FolderEntries() : likeNamedFolders(folder.subfolders);
        QSet<QString> untried;
        for (const FolderEntry& entry : alike)
            untried << entry.name;
        for (std::size_t trial = 0; trial < trials && !alike.empty(); ++trial) {
            const QString& name = alike[trial * (alike.size() - 1) / (trials - 1)].name;
            if (shareIfOnlySamples(subfolder(folder, name)) * double(alike.size()) < 1)
                return {};
            untried.remove(name);
        }
        return untried;
    }

    /// Samples add up over a folder's subfolders where nearly all of those have some, as speakers or classes
    /// do.
    void findDataSets()
    {
        constexpr std::size_t severalFolders = 4;
        constexpr double whole = 1 - 1e-9;
        for (std::size_t index = m_visits.size(); index-- > 0;) {
            Visit& visit = m_visits[index];
            Visit& parent = m_visits[visit.parent];
            const FoundFolder& folder = *visit.folder;
            visit.sumsSubfolders = visit.hasUntriedSubfolders || folder.dataHint == DataHint::Certain
                                || (visit.subfoldersWithSamples >= severalFolders
                                    && 5 * visit.subfoldersWithSamples >= 4 * folder.subfolders.size());
            const bool isInRun = folder.holdsRun() || parent.folder->holdsRun();
            visit.share = (index == 0 ? 0 : folder.samples.share(folder.dataHint, isInRun))
                        + (visit.sumsSubfolders ? visit.shareOfSubfolders : 0)
                        + (visit.hasUntriedSubfolders ? 1 : 0);
            if (index > 0 && visit.share > 0 && !folder.holdsRun()) {
                ++parent.subfoldersWithSamples;
                parent.shareOfSubfolders += visit.share;
            }
        }

        std::vector<FoundFolder*> changed;
        for (Visit& visit : m_visits) {
            FoundFolder& folder = *visit.folder;
            const Visit& parent = m_visits[visit.parent];
            const bool isPartOfParent =
                parent.isDataSet && parent.sumsSubfolders && visit.share > 0 && !folder.holdsRun();
            visit.isDataSet = isPartOfParent || visit.share >= whole;
            if (visit.isDataSet && folder.name != u"." && (!isPartOfParent || visit.parent == 0)) {
                m_passedOver.push_back(
                    {folder.location.path(),
                     folder.holdsRun()
                         ? Text::tr("its many like-named files seem to be a data set; the rest is read")
                         : Text::tr("it seems to be a data set")});
            }
            const bool includesSamples = !visit.isDataSet && folder.samples.plain + folder.samples.hinted > 0;
            if (std::exchange(folder.includesSamples, includesSamples) != includesSamples) {
                folder.listAgainAt = {};
                changed.push_back(&folder);
            }
        }
        m_tree.poll(changed, true, m_task);
    }

    FolderTree& m_tree;
    const Task& m_task;
    QSet<QString> m_seen;
    std::set<const FoundFolder*> m_wanted;
    std::vector<Visit> m_links;
    std::vector<Visit> m_visits;
    std::vector<PassedOver> m_passedOver;
};

FolderTree::FolderTree(Location root)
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
    const Clock::time_point dueSince = includesQuiet ? Clock::time_point() : now - quietAfter;
    const auto look = [&](std::int64_t index) {
        FoundFolder& folder = *folders[index];
        const bool hasNewEntries = folder.changedAt >= dueSince && folder.update();
        if (hasNewEntries)
            m_needsWalk = true;
        // The folder's own problem says it for all of its files.
        const bool isLockedOut =
            folder.problem && std::ranges::all_of(folder.files, [](const FoundFile& file) {
                return file.stamp.has_value();
            });
        if (isLockedOut && !folder.files.empty() && !attempt([&] { folder.files.front().location.status(); }))
            return;
        // Weights may be saved before the graph above them that makes them part of a SavedModel.
        const bool hasNewNeighbours =
            hasNewEntries || (folder.name.endsWith(u"variables") && now - folder.changedAt < quietAfter);
        // What a cancelled pass had seen is not known, so it counts as a change.
        auto cancelled = qScopeGuard([this] { m_hasChanged = true; });
        note(updateFiles(folder.files, hasNewNeighbours, hasNewNeighbours ? Clock::time_point() : dueSince,
                         task.quiet()));
        cancelled.dismiss();
    };
    parallelForIo(std::ssize(folders), task.quiet(), look,
                  folders.empty() ? QString() : folders.front()->location.path());
}

void FolderTree::note(FoundFile::Change change)
{
    if (change == FoundFile::Change::Grown)
        m_hasGrown = true;
    else if (change == FoundFile::Change::Other)
        m_hasChanged = true;
}

} // namespace tensorscope
