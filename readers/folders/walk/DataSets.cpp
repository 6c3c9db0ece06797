#include "readers/folders/walk/DataSets.h"

#include "readers/FileNames.h"
#include "readers/Registry.h"
#include "readers/folders/files/SideFiles.h"
#include "readers/folders/files/StepName.h"

#include <QRegularExpression>
#include <QSet>

#include <span>

namespace tensorscope {
namespace {

/// Fewer files than this that differ only in their numbers are no family.
constexpr std::size_t smallestFamily = 5;

using Family = std::vector<const FolderEntry*>;

QRegularExpression wordPattern(const QString& words)
{
    return QRegularExpression("(?<![a-z])(" + words + ")s?(?![a-z])",
                              QRegularExpression::CaseInsensitiveOption);
}

bool namesData(const QString& name)
{
    static const QRegularExpression words =
        wordPattern("data|dataset|corpus|feature|feat|mel|spectrogram|embedding|latent|cache|(pre)?processed|"
                    "train|val|valid|"
                    "validation|test|sample|example|item|utt|spk|img|image|frame|clip|patient|subject|class");
    return matchable(name).contains(words);
}

/// `utt#.npy`: with one mark for each number or hash.
QString namePattern(const QString& name)
{
    const auto isHex = [](QChar character) {
        return character.isDigit() || (character >= u'a' && character <= u'f');
    };
    QString pattern;
    for (auto next = name.begin(); next != name.end();) {
        const auto end = std::find_if_not(next, name.end(), isHex);
        const QStringView run(next, end == next ? end + 1 : end);
        pattern += std::ranges::any_of(run, [](QChar character) { return character.isDigit(); }) ? u"#" : run;
        next = run.end();
    }
    return pattern;
}

/// Entries that differ only in their numbers. Those with too few of their like go together by extension,
/// unless they are named as a run's are; these are left out.
std::vector<Family> familiesOf(const FolderEntries& entries)
{
    QHash<QString, Family> byPattern;
    for (const FolderEntry& entry : entries)
        byPattern[namePattern(entry.name)].push_back(&entry);

    std::vector<Family> families;
    std::map<QString, Family> others;
    for (Family& family : byPattern) {
        const QString& name = family.front()->name;
        if (sideFileNames().contains(name) || namesRunFile(name))
            continue;
        if (family.size() >= smallestFamily)
            families.push_back(std::move(family));
        else
            std::ranges::copy(
                family,
                std::back_inserter(
                    others[family.front()->kind == FolderEntry::Kind::File ? extensionOf(name) : QString()]));
    }
    for (auto& [extension, family] : others) {
        std::ranges::sort(family);
        families.push_back(std::move(family));
    }
    return families;
}

/// Samples are counted one by one, or have arbitrary ids. A training saves at every so many steps.
bool isEvenlySpaced(const Family& family)
{
    constexpr std::size_t mostTried = 32;
    std::map<Step, std::size_t> gaps;
    std::optional<Step> previous;
    const std::size_t tried = std::min(family.size(), mostTried);
    for (const FolderEntry* entry : std::span(family).first(tried)) {
        const std::optional<StepName> step = stepInName(stemOf(entry->name));
        if (step && previous)
            ++gaps[step->step - *previous];
        previous = step ? std::optional(step->step) : std::nullopt;
    }
    return std::ranges::any_of(gaps,
                               [&](const auto& gap) { return gap.first > 1 && 2 * gap.second >= tried; });
}

/// A sweep may write a log for each seed into one folder, under any name.
bool mayBeLogs(const Location& folder, const Family& family)
{
    constexpr std::size_t mostReadAnyway = 32;
    static const QSet<QString> texts{"", "csv", "tsv", "txt", "json", "jsonl", "out", "dat"};
    const auto isLog = [&](std::size_t index) {
        Probe probe = probeFile(folder.child(family[index]->name));
        probe.isFoundInFolder = true;
        const Format* format = recognise(probe);
        return format && format->openLog;
    };
    return texts.contains(extensionOf(family.front()->name))
        && (family.size() <= mostReadAnyway || attempt([&] {
                                                   return isLog(0) || isLog(family.size() / 2)
                                                       || isLog(family.size() - 1);
                                               }).value_or(true));
}

} // namespace

bool namesRunFile(const QString& name)
{
    static const QRegularExpression words = wordPattern(
        "tfevents|log|metric|history|progress|result|loss|scalar|summaries|tb|tensorboard|run|trainer_state|"
        "ckpt|checkpoint|snapshot|model|weight|param|optimizer|best|last|latest|bias|kernel|"
        "act|activation|grad|gradient|attn|attention|logit|hidden|layer|conv|dump|capture|debug");
    const QString text = matchable(name);
    if (text.contains(words))
        return true;
    const std::optional<StepName> step = stepInName(stemOf(text));
    return step && step->evidence == StepName::Evidence::Marked;
}

DataHint dataHintOf(const QString& folderName, DataHint around)
{
    static const QSet<QString> certain{"data", "dataset", "datasets", "labels", "annotations"};
    if (certain.contains(folderName.toLower()))
        return DataHint::Certain;
    if (namesRunFile(folderName))
        return DataHint::None;
    return std::max(around, namesData(folderName) ? DataHint::Likely : DataHint::None);
}

double SampleCount::share(DataHint hint, bool isInRun) const
{
    constexpr double leastHinted = 100;
    const double leastPlain = isInRun ? 10'000 : 1000;
    const bool isCertain = hint == DataHint::Certain && !hasRunFiles;
    // A run's own pictures are nothing to remark on.
    const std::int64_t pictures = plain + hinted == 0 && !hasRunFiles && (isCertain || !isInRun) ? media : 0;
    return double(plain) / leastPlain + double(hinted + pictures) / (isCertain ? 1 : leastHinted);
}

SampleCount removeSamples(const Location& folder, DataHint hint, FolderEntries& files)
{
    const auto isSideFile = [](const FolderEntry& file) { return sideFileNames().contains(file.name); };
    const std::vector<Family> families = familiesOf(files);
    std::size_t unnamed = std::ranges::count_if(files, isSideFile);
    for (const Family& family : families)
        unnamed += family.size();
    SampleCount count{.hasRunFiles = unnamed < files.size()};
    if (families.empty() || (hint == DataHint::None && unnamed < smallestFamily)
        || namesRunFile(folder.name()))
        return count;

    std::vector<bool> isSample(files.size());
    for (const Family& family : families) {
        const bool isHinted =
            hint != DataHint::None || (family.size() >= smallestFamily && namesData(family.front()->name));
        const bool isCertain = hint == DataHint::Certain && !count.hasRunFiles;
        if (!isCertain
            && ((!isHinted && family.size() < smallestFamily) || isEvenlySpaced(family)
                || mayBeLogs(folder, family)))
            continue;
        (isHinted ? count.hinted : count.plain) += std::ssize(family);
        for (const FolderEntry* entry : family)
            isSample[entry - files.data()] = true;
    }
    FolderEntries rest;
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (!isSample[index])
            rest.push_back(std::move(files[index]));
    }
    files = std::move(rest);
    return count;
}

FolderEntries likeNamedFolders(const FolderEntries& subfolders)
{
    constexpr std::size_t many = 64;
    FolderEntries alike;
    if (subfolders.size() < many)
        return alike;
    for (const Family& family : familiesOf(subfolders)) {
        if (family.size() < std::max(many, alike.size()))
            continue;
        alike.clear();
        for (const FolderEntry* entry : family)
            alike.push_back(*entry);
    }
    return alike;
}

} // namespace tensorscope
