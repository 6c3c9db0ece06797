#include "model/core/Names.h"

#include <QCache>
#include <QRegularExpression>

#include <algorithm>
#include <numeric>
#include <vector>

namespace tensorscope {
namespace {

bool isAsciiDigit(QChar character)
{
    return character >= u'0' && character <= u'9';
}

/// The digits at `position` without their leading zeros; moves `position` past them.
QStringView takeDigits(QStringView text, qsizetype& position)
{
    while (position < text.size() && text[position] == u'0')
        ++position;
    const qsizetype start = position;
    while (position < text.size() && isAsciiDigit(text[position]))
        ++position;
    return text.sliced(start, position - start);
}

bool fitsGlob(QStringView name, QStringView glob)
{
    qsizetype inName = 0;
    qsizetype inGlob = 0;
    qsizetype lastStar = -1;
    qsizetype nameAtStar = 0;
    while (inName < name.size()) {
        if (inGlob < glob.size() && glob[inGlob] == u'*') {
            lastStar = inGlob++;
            nameAtStar = inName;
        } else if (inGlob < glob.size() && (glob[inGlob] == u'?' || glob[inGlob] == name[inName])) {
            ++inGlob;
            ++inName;
        } else if (lastStar >= 0) {
            inGlob = lastStar + 1;
            inName = ++nameAtStar;
        } else {
            return false;
        }
    }
    return std::ranges::all_of(glob.sliced(inGlob), [](QChar character) { return character == u'*'; });
}

struct FilterWord {
    QString text;
    QString glob;
    std::optional<QRegularExpression> expression;
};

std::vector<FilterWord> wordsOfFilter(QString filter)
{
    static const QRegularExpression spacedBar(R"( *\| *)");
    // Dots, round brackets and a shape such as [3,3] are too common in names to mean more than themselves.
    static const QRegularExpression operators(R"([|^$\\]|\.[*+]|.\[.+\])");
    std::vector<FilterWord> words;
    for (const QString& text : filter.replace(spacedBar, "|").split(' ', Qt::SkipEmptyParts)) {
        FilterWord& word = words.emplace_back(FilterWord{text});
        if (text.contains(u'*') || text.contains(u'?'))
            word.glob = text.toLower();
        const QRegularExpression expression(text, QRegularExpression::CaseInsensitiveOption);
        if (text.contains(operators) && expression.isValid())
            word.expression = expression;
    }
    return words;
}

/// Two letters that have changed places are one slip.
qsizetype editDistance(QStringView from, QStringView to)
{
    std::vector<qsizetype> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<qsizetype> above = row;
    std::vector<qsizetype> twoAbove = row;
    for (qsizetype line = 1; line <= from.size(); ++line) {
        twoAbove.swap(above);
        above.swap(row);
        row[0] = line;
        for (qsizetype column = 1; column <= to.size(); ++column) {
            const qsizetype replaced = above[column - 1] + (from[line - 1] == to[column - 1] ? 0 : 1);
            row[column] = std::min({replaced, above[column] + 1, row[column - 1] + 1});
            if (line > 1 && column > 1 && from[line - 1] == to[column - 2]
                && from[line - 2] == to[column - 1])
                row[column] = std::min(row[column], twoAbove[column - 2] + 1);
        }
    }
    return row.back();
}

QStringList nearestNames(const QString& name, QStringList known)
{
    constexpr qsizetype comparedLength = 200;
    constexpr std::size_t suggestions = 4;

    known.removeDuplicates();
    const QString wanted = name.toLower().left(comparedLength);
    std::vector<std::pair<qsizetype, QString>> ranked;
    for (const QString& candidate : known) {
        const QString lower = candidate.toLower().left(comparedLength);
        // One slip comes first, then the names that hold what was typed. Of equals, one that begins alike is
        // nearer.
        const qsizetype distance = editDistance(wanted, lower);
        const qsizetype penalty = distance <= 1 || lower.contains(wanted) ? 0 : comparedLength;
        ranked.emplace_back(2 * (penalty + distance) + (lower.left(3) == wanted.left(3) ? 0 : 1), candidate);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), suggestions));

    QStringList nearest;
    for (const auto& [distance, candidate] : ranked)
        nearest << '"' + candidate + '"';
    return nearest;
}

/// In lower case, with `_` wherever camel case began a word: `valLoss`, `GANLoss`.
QString withWordsApart(QString name)
{
    static const QRegularExpression hump("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})");
    return name.replace(hump, "_").toLower();
}

/// Matches any of the words where no letter adjoins it, but for those that people run into it: `valacc`.
QRegularExpression anyWord(const QString& words)
{
    return QRegularExpression("(?<![a-z])(?:train|val|valid|test|eval|avg|mean|total|best)?(?:" + words
                              + ")(?![a-z])");
}

/// The words of tags. A `.` stands for any separator.
struct TagWords {
    const QRegularExpression loss = anyWord("(?!gloss|floss)[a-z]*loss(es)?");
    const QRegularExpression cost =
        anyWord("costs?|errs?|errors?|nll|xent|[a-z]*cross.?entropy|bce|perplexity|ppl|bp[bcd]|r?msl?e|mae|"
                "s?mape|[wce]er|fid|lpips|brier|regret");
    const QRegularExpression score = anyWord(
        R"(accs?|accuracy|accuracies|f1(?!\d)|f.?measure|precision|recall|sensitivity|specificity|)"
        "auc|auroc|auprc|rocauc|[mf]?w?iou|jaccard|m?dice|ap[smlrcf]?|mcc|matthews|pearsonr?|spearmanr?|"
        "(?<!heat.|feature.|attention.|attn.|depth.|saliency.)map|"
        "(sacre)?bleu|rouge(l|lsum)?|meteor|cider|chrf|exact.?match|ndcg|mrr|psnr|(ms)?ssim|"
        R"(r2(?!\d)|top.?[15](?!\d)|explained.?var(iance)?|(f|bert)?scores?|success|win.?rate|)"
        "rewards?|(ep)?rew(mean)?|returns?|ep.?ret");
    const QRegularExpression speed = anyWord("throughput|fps");
    const QRegularExpression gradient = anyWord("grad(ient)?s?.?norms?|gnorm|norm.grad(ient)?s?");
    const QRegularExpression setting =
        anyWord("lr|learning.?rate|loss.?(scale|weight|coeff?)|momentum|decay|time|runtime|secs?|seconds|"
                "ms(?!.ssim)|speed|throughput|fps|flos|flops|mem|memory|hp_metric");
    const QRegularExpression counter =
        anyWord("epochs?|episodes|(time)?steps?|iter|iterations?|updates|tokens|samples|count|size");
    const QRegularExpression validation = anyWord("val|valid|validation|test|eval|evaluation|dev");
    /// What may stand beside "loss" in the name of the whole loss.
    const QRegularExpression circumstance =
        anyWord("loss(es)?|train(ing)?|val|valid|validation|test|eval|evaluation|dev|total|all|overall|sum|"
                "avg|average|mean|running|epoch|step|batch|iter|metrics?|charts|ray|tune");
    const QRegularExpression penalty = anyWord("kld?|commit(ment)?|codebook|vq|penalty|regulari[sz]ation");

    /// The losses of reinforcement learning and of GANs, by words that others rarely use.
    const QRegularExpression player =
        anyWord("(policy|actor|critic|surrogate|pg|vf|td|dqn|ppo|discriminator|generator|adversarial|gan)"
                R"((loss)?|value.?(function.)?loss|(?<!cross.)entropy|qf?[12]?(?![0-9]))"
                "|(?<![0-9])[dg](?![0-9])");
    /// And by words that say so only beside those.
    const QRegularExpression lesserPlayer =
        anyWord("value|v|pi|ent|alpha|temperature|clip|baseline|kl|gen|disc?|discrim|adv|real|fake|gp");
    const QRegularExpression episode =
        anyWord("rewards?|returns?|episodes?|episodic|rollout|ep.?(rew|ret|len|length)(mean)?");
    /// Preference tuning logs rewards too, and has a loss like any other.
    const QRegularExpression preference = anyWord("chosen|rejected|margins?|accuracies");
    const QRegularExpression exploring = anyWord("exploration|exploring|approx.?kl|explained.?var(iance)?");

    const QRegularExpression soFar = anyWord("best");
    const QRegularExpression variance = anyWord("explained.?var(iance)?");
    /// Detectron2's `APs` and `AP-plum`, MMDetection's `mAP_s`, and the like.
    const QRegularExpression subset = anyWord(
        R"(ap[smlrcf]|m?a[pr].?(s|m|l|small|medium|large)|(ap|iou|acc)[-.][a-z]+|class(es)?|category)");
};

TagMeaning meaningOfWords(const QString& tag)
{
    static const TagWords words;
    static const QRegularExpression letter(R"(\p{L})");
    // A capital begins a word in `valLoss` but not in `mIoU`, so both readings count.
    const QString apart = withWordsApart(tag);
    const QString lower = tag.toLower();
    const auto has = [&](const QRegularExpression& word) {
        return apart.contains(word) || (lower.size() != apart.size() && lower.contains(word));
    };

    TagMeaning meaning{.isGradient = has(words.gradient), .isValidation = has(words.validation)};
    const bool isCost = has(words.loss) || has(words.cost);
    const bool isScore = !isCost && has(words.score);
    if (isCost)
        meaning.better = TagMeaning::Better::Lower;
    else if (isScore || has(words.speed))
        meaning.better = TagMeaning::Better::Higher;

    if (has(words.setting) || (!isCost && !isScore && !meaning.isGradient && has(words.counter)))
        meaning.role = CurveRole::Setting;
    else if (isCost || meaning.isGradient)
        meaning.role = CurveRole::Loss;
    else if (isScore)
        meaning.role = CurveRole::Score;

    const bool isTrainedOn = meaning.role == CurveRole::Loss && !meaning.isGradient;
    meaning.isLoss = isTrainedOn && has(words.loss);
    meaning.isWholeLoss = meaning.isLoss && !QString(apart).remove(words.circumstance).contains(letter);
    meaning.isPenalty = meaning.isLoss && has(words.penalty);

    const bool isPlayer = isTrainedOn && has(words.player);
    const bool isOfEpisodes = !isCost && has(words.episode) && !has(words.preference);
    meaning.showsMovingTarget = isPlayer || isOfEpisodes || has(words.exploring);
    meaning.followsMovingTarget = isPlayer || meaning.isWholeLoss || meaning.isGradient
                               || (isTrainedOn && (has(words.lesserPlayer) || has(words.episode)));

    using enum TagMeaning::Undefined;
    if (has(words.variance))
        meaning.undefined = WithoutVariance;
    else if (isOfEpisodes)
        meaning.undefined = WithoutEpisodes;
    else if (isScore && has(words.subset))
        meaning.undefined = WithoutSamples;
    else if (has(words.soFar))
        meaning.undefined = AtFirst;
    return meaning;
}

} // namespace

bool NaturalOrder::operator()(const QString& left, const QString& right) const
{
    qsizetype inLeft = 0;
    qsizetype inRight = 0;
    while (inLeft < left.size() && inRight < right.size()) {
        if (isAsciiDigit(left[inLeft]) && isAsciiDigit(right[inRight])) {
            const QStringView leftDigits = takeDigits(left, inLeft);
            const QStringView rightDigits = takeDigits(right, inRight);
            if (leftDigits.size() != rightDigits.size())
                return leftDigits.size() < rightDigits.size();
            if (leftDigits != rightDigits)
                return leftDigits < rightDigits;
        } else if (left[inLeft] != right[inRight]) {
            return left[inLeft] < right[inRight];
        } else {
            ++inLeft;
            ++inRight;
        }
    }
    const bool leftEnded = inLeft == left.size();
    const bool rightEnded = inRight == right.size();
    // Names that differ only in leading zeros must still be distinct keys.
    return leftEnded && rightEnded ? left < right : leftEnded;
}

bool matchesPattern(const QString& name, const QString& pattern)
{
    return name == pattern || fitsGlob(name, pattern);
}

bool matchesAnyPattern(const QString& name, const QStringList& patterns)
{
    const auto matches = [&](const QString& pattern) { return matchesPattern(name, pattern); };
    return patterns.isEmpty() || std::ranges::any_of(patterns, matches);
}

bool matchesFilter(const QString& name, const QString& filter)
{
    // A filter is held against thousands of names in a row.
    thread_local QString lastFilter;
    thread_local std::vector<FilterWord> words;
    if (filter != lastFilter) {
        words = wordsOfFilter(filter);
        lastFilter = filter;
    }
    return std::ranges::all_of(words, [&](const FilterWord& word) {
        return name.contains(word.text, Qt::CaseInsensitive)
            || (!word.glob.isEmpty() && fitsGlob(name.toLower(), word.glob))
            || (word.expression && word.expression->match(name).hasMatch());
    });
}

Error unknownName(const QString& what, const QString& name, const QStringList& known)
{
    if (known.isEmpty())
        return Error(Text::tr("there is no %1 \"%2\", nor any other").arg(what, name));
    const QString nearest = nearestNames(name, known).join(", ");
    return Error(Text::tr("there is no %1 \"%2\"; the nearest: %3").arg(what, name, nearest));
}

void requireMatches(const QString& what, const QStringList& patterns, const QStringList& known)
{
    for (const QString& pattern : patterns) {
        const auto matches = [&](const QString& name) { return matchesPattern(name, pattern); };
        if (std::ranges::none_of(known, matches))
            throw unknownName(what, pattern, known);
    }
}

TagMeaning meaningOfTag(const QString& tag)
{
    // Every run of a sweep asks about the same tags.
    thread_local QCache<QString, TagMeaning> known(1000);
    if (!known.contains(tag))
        known.insert(tag, new TagMeaning(meaningOfWords(tag)));
    return *known[tag];
}

TensorMeaning meaningOfTensor(const QString& name)
{
    // Only the last part of a name says what the tensor is: `mask_head.weight` is a weight.
    static const QString end = R"((:0|/\.attributes/variable_value)?$)";
    static const QRegularExpression bookkeeping(
        R"((^|/)callbacks/|(^|[./])(best|kth_value|mode_worse|(min|max)_val(ue)?|)"
        R"((best|min|lowest)_\w*(loss|score|metric|error|reward|fitness|value)|\w*loss_(min|best)))"
        + end);
    static const QRegularExpression constant(
        R"(((?<![a-z])(masks?\d*|mask_(value|cache)|masked_(?!\w*emb)\w+|inv_freq|freqs\w*)|_ids|_index|_cached|)"
        R"((^|[./])(pe|attn\.bias)))"
        + end);
    static const QRegularExpression embedding =
        anyWord("(pos|tok|word)?emb(s|ed[a-z]*)?|wte|wpe|gauss_params|features_rest|sh_n");

    const QString apart = withWordsApart(name);
    if (apart.contains(bookkeeping))
        return TensorMeaning::Bookkeeping;
    if (apart.contains(constant))
        return TensorMeaning::Constant;
    return apart.contains(embedding) ? TensorMeaning::Embedding : TensorMeaning::Unknown;
}

} // namespace tensorscope
