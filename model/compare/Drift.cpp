#include "model/compare/Drift.h"

#include "model/core/Sorting.h"

#include <QElapsedTimer>
#include <QHash>

#include <algorithm>
#include <cmath>

namespace tensorscope {
namespace {

constexpr double explodingGrowth = 10;
constexpr double resetCosine = 0.1;
/// In a smaller tensor, an ordinary update can turn the whole direction.
constexpr std::int64_t smallestReset = 16;
constexpr int driftProgressMilliseconds = 200;

/// A dumped array is no weight, though its file does not say so.
Role roleIn(Part::Kind kind, Role role)
{
    return kind == Part::Kind::Array ? Role::Other : role;
}

const Part& leadingPartOf(const Run& run, const QString& name)
{
    const auto hasSteps = [](const Part& part) { return part.checkpoints.size() > 1; };
    const Part& wanted = partNamed(run, name);
    return hasSteps(wanted) ? wanted : *std::ranges::find_if(run.parts, hasSteps);
}

DriftCell::Kind kindOf(const Difference& difference, Role role, int rank)
{
    using enum DriftCell::Kind;
    if (difference.newNonfinite > 0 || (difference.nonfiniteB > 0 && difference.finite == 0))
        return Nonfinite;
    if (difference.changed == 0)
        return Frozen;
    // An optimizer's moments and a batch's activations turn and swell as a matter of course.
    if (role != Role::Trainable)
        return Moved;
    // Biases and LoRA's second matrices start at zero. On their way to an ordinary size they grow manyfold,
    // and keep nothing of the direction of their first steps. Sizes are root mean squares.
    const double ordinary = rank < 2 ? 1 : 0.1;
    const double growth = difference.growth().value_or(1);
    const long double size = std::sqrt(difference.bb / difference.finite);
    if (growth >= 2 && size < ordinary && size / growth < ordinary / 10)
        return Moved;
    if (growth >= explodingGrowth)
        return Exploded;
    const bool lostDirection = difference.aa > 0 && difference.cosine().value_or(0) < resetCosine;
    return lostDirection && difference.count >= smallestReset ? Reset : Moved;
}

DriftCache::Measures measureBetween(const Catalog& earlier, const Catalog& later, Part::Kind kind,
                                    const Task& task)
{
    QHash<QString, const Tensor*> before;
    for (const TensorEntry& entry : earlier.tensors)
        before.insert(entry.name, &entry.tensor);

    std::vector<DriftCell> cells(later.tensors.size());
    std::vector<TensorPair> operands;
    std::vector<std::size_t> entries;
    for (std::size_t position = 0; position < later.tensors.size(); ++position) {
        const TensorEntry& entry = later.tensors[position];
        const Tensor* old = entry.role == Role::Encoding ? nullptr : before.value(entry.name);
        if (old && old->shape() != entry.tensor.shape()) {
            cells[position].kind = DriftCell::Kind::Reshaped;
        } else if (old) {
            operands.push_back({*old, entry.tensor});
            entries.push_back(position);
        }
    }

    std::vector<Error> failures;
    measureAll(operands, {}, task, [&](std::size_t index, const Result<Difference>& result) {
        if (!result)
            return failures.push_back(result.error());
        DriftCell& cell = cells[entries[index]];
        const TensorEntry& entry = later.tensors[entries[index]];
        cell = {.kind = kindOf(*result, roleIn(kind, entry.role), entry.tensor.rank()),
                .nonfiniteBefore = result->nonfiniteA,
                .nonfiniteAfter = result->nonfiniteB};
        if (result->finite > 0 || result->count == 0)
            cell.relativeL2 = result->relativeL2();
    });
    DriftCache::Measures measures;
    measures.cells = std::make_shared<PackedCells>(cells);
    addOnce(measures.problems, failures);
    std::ranges::sort(measures.problems, {}, &Error::message);
    return measures;
}

class DriftBuilder {
public:
    using Work = std::vector<std::pair<const Part*, const Checkpoint*>>;
    DriftBuilder(const RunEntry& run, const DriftRequest& request, const Task& task)
        : m_request(request)
        , m_drift{.run = run.address, .title = run.label}
    {
        const Part& leader = leadingPartOf(*run.run, request.leadingPart);
        m_drift.unit = leader.checkpoints.back().unit;
        for (const Part& part : run.run->parts) {
            if (part.checkpoints.size() > 1 && countAlike(part, leader))
                addWork(part);
            else if (part.checkpoints.size() > 1)
                m_drift.unlikeParts << part.name;
        }
        sortDistinct(m_drift.steps);

        const RunState newest = runStateAt(*run.run, std::nullopt, task);
        m_showsParts = std::ranges::any_of(newest.tensors, [&](const NamedTensor& tensor) {
            return !newest.entry(tensor).name.isEmpty() && tensor.name != newest.entry(tensor).name;
        });
    }

    /// As far as it is measured.
    Drift& drift()
    {
        for (const auto& [part, own] : m_parts) {
            const auto columns = std::make_shared<const std::vector<DriftColumn>>(own.columns);
            for (std::size_t row = 0; row < own.rows.size(); ++row)
                m_drift.rows[own.rows[row]].cells = {columns, row};
        }
        return m_drift;
    }

    /// The checkpoints to read, in order.
    const Work& work() const { return m_work; }

    /// False if the checkpoint cannot be read.
    bool addRows(const Part& part, const Checkpoint& checkpoint, DriftCache& cache, const Task& task)
    {
        const auto contents = attempt([&] { return cache.contentsOf(checkpoint, task); });
        if (!contents && contents.error().kind() == Error::Kind::Changed)
            throw Error(contents.error());
        addOnce(m_drift.problems, contents ? contents->problems : std::vector{contents.error()});
        if (contents)
            place(part, contents->tensors);
        return contents.has_value();
    }

    void addCells(const Part& part, Step from, Step to, const DriftCache::Measures& measures)
    {
        addOnce(m_drift.problems, measures.problems);
        const std::size_t first = std::ranges::lower_bound(m_drift.steps, from) - m_drift.steps.begin();
        const std::size_t last = std::ranges::lower_bound(m_drift.steps, to) - m_drift.steps.begin() - 1;
        PartRows& own = place(part, measures.tensors);
        own.columns[last] = {measures.cells, own.positions, from};
        for (std::size_t column = first; column < last; ++column)
            own.columns[column] = {.positions = own.positions, .toMeasured = last - column};
    }

private:
    struct PartRows {
        /// Indexes into the drift's rows, and into these by the tensor's name.
        std::vector<std::size_t> rows;
        QHash<QString, std::size_t> byName;
        std::vector<DriftColumn> columns;
        /// The listing that was placed last, and where each row is in it.
        DriftCache::Listing listing;
        std::shared_ptr<const std::vector<std::size_t>> positions;
    };

    /// Gives each tensor a row, unless it has one or is hidden.
    PartRows& place(const Part& part, const DriftCache::Listing& listing)
    {
        PartRows& own = m_parts[&part];
        if (std::exchange(own.listing, listing) == listing)
            return own;
        own.columns.resize(m_drift.steps.size() - 1);
        std::vector<std::size_t> positions(own.rows.size(), DriftColumn::absent);
        for (std::size_t position = 0; position < listing->size(); ++position) {
            const DriftCache::Listed& entry = (*listing)[position];
            if (entry.role == Role::Encoding)
                continue;
            if (const auto row = own.byName.constFind(entry.name); row != own.byName.constEnd()) {
                positions[*row] = position;
            } else if (!m_request.hidesOptimizer || entry.role != Role::Optimizer) {
                own.byName.insert(entry.name, own.rows.size());
                own.rows.push_back(m_drift.rows.size());
                positions.push_back(position);
                m_drift.rows.push_back(rowOf(part, entry));
            }
        }
        own.positions = std::make_shared<std::vector<std::size_t>>(std::move(positions));
        return own;
    }

    DriftRow rowOf(const Part& part, const DriftCache::Listed& entry) const
    {
        const TensorAddress address{m_drift.run.source, m_drift.run.run, part.name, entry.name};
        const QString name = m_showsParts || entry.name.isEmpty() ? commandLineName(address) : entry.name;
        const QString label = labelOf(name, {.name = entry.name, .label = entry.label});
        return {name, label, address, roleIn(part.kind, entry.role), entry.dtype, entry.shape};
    }

    void addWork(const Part& part)
    {
        const auto& range = m_request.steps;
        for (const Checkpoint& checkpoint : part.checkpoints) {
            if (range && (checkpoint.step < range->first || range->second < checkpoint.step))
                continue;
            m_drift.steps.push_back(*checkpoint.step);
            m_work.emplace_back(&part, &checkpoint);
        }
    }

    const DriftRequest& m_request;
    Drift m_drift;
    Work m_work;
    std::map<const Part*, PartRows> m_parts;
    bool m_showsParts = false;
};

} // namespace

QString driftKindName(DriftCell::Kind kind)
{
    static const QStringList names{"missing",  "frozen",    "changed", "reset",
                                   "exploded", "nonfinite", "reshaped"};
    return names[int(kind)];
}

QString driftKindText(DriftCell::Kind kind)
{
    const QStringList texts{Text::tr("no data"), Text::tr("frozen"),   Text::tr("changed"),
                            Text::tr("reset"),   Text::tr("exploded"), Text::tr("NaN or Inf"),
                            Text::tr("reshaped")};
    return texts[int(kind)];
}

DriftCache::Listing DriftCache::listingOf(const Catalog& catalog)
{
    std::vector<Listed> tensors;
    tensors.reserve(catalog.tensors.size());
    for (const TensorEntry& entry : catalog.tensors)
        tensors.push_back({entry.name, entry.label, entry.role, entry.tensor.dtype(), entry.tensor.shape()});
    Listing listing = m_lastListing.lock();
    if (!listing || *listing != tensors)
        m_lastListing = listing = std::make_shared<std::vector<Listed>>(std::move(tensors));
    return listing;
}

const DriftCache::Contents& DriftCache::contentsOf(const Checkpoint& checkpoint, const Task& task)
{
    Contents& contents = m_byFile[checkpoint.contents].contents;
    if (!contents.tensors) {
        const CatalogPointer catalog = checkpoint.catalog(task);
        contents = {listingOf(*catalog), catalog->problems};
    }
    return contents;
}

const DriftCache::Measures& DriftCache::between(const Checkpoint& earlier, const Checkpoint& later,
                                                Part::Kind kind, const Task& task)
{
    Entry& entry = m_byFile[later.contents];
    if (entry.earlier.lock() != earlier.contents) {
        // In this order, so that the one that the next pair needs is the one used last.
        const CatalogPointer before = earlier.catalog(task);
        const CatalogPointer after = later.catalog(task);
        entry.measures = measureBetween(*before, *after, kind, task);
        entry.measures.tensors = listingOf(*after);
        entry.earlier = earlier.contents;
    }
    return entry.measures;
}

void DriftCache::prune()
{
    std::erase_if(m_byFile, [](const auto& item) { return item.first.expired(); });
}

bool hasDrift(const Run& run)
{
    return std::ranges::any_of(run.parts, [](const Part& part) { return part.checkpoints.size() > 1; });
}

QString unlikePartsText(const Drift& drift)
{
    if (drift.unlikeParts.isEmpty())
        return {};
    const QString text = drift.unit == StepUnit::Epochs
                           ? Text::tr("left out, as they do not count epochs: %1")
                           : Text::tr("left out, as they count epochs: %1");
    return text.arg(shortList(drift.unlikeParts));
}

std::vector<std::shared_ptr<const void>> filesOf(const Run& run)
{
    std::vector<std::shared_ptr<const void>> files;
    for (const Part& part : run.parts) {
        for (const Checkpoint& checkpoint : part.checkpoints)
            files.push_back(checkpoint.contents);
    }
    return files;
}

Drift measureDrift(const Snapshot& snapshot, const DriftRequest& request, DriftCache& cache, const Task& task,
                   const std::function<void(const Drift&)>& progressed)
{
    const RunEntry run = snapshot.entry(request.run);
    if (!hasDrift(*run.run))
        throw Error(Text::tr("drift needs a folder with checkpoints of at least two steps"), run.run->folder);

    const Task quiet = task.quiet();
    DriftBuilder builder(run, request, quiet);
    const DriftBuilder::Work& work = builder.work();

    QElapsedTimer sinceProgress;
    sinceProgress.start();
    std::map<const Part*, const Checkpoint*> lastRead;
    for (std::size_t done = 0; done < work.size(); ++done) {
        task.throwIfStopped();
        task.report(double(done), double(work.size()));
        const auto [part, later] = work[done];
        if (!builder.addRows(*part, *later, cache, quiet))
            continue;
        if (const Checkpoint* earlier = std::exchange(lastRead[part], later))
            builder.addCells(*part, *earlier->step, *later->step,
                             cache.between(*earlier, *later, part->kind, quiet));
        if (progressed && sinceProgress.hasExpired(driftProgressMilliseconds)) {
            progressed(builder.drift());
            sinceProgress.start();
        }
    }
    return std::move(builder.drift());
}

} // namespace tensorscope
