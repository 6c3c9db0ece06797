#include "model/core/TagOrder.h"

#include "model/core/SystemMetrics.h"

#include <QHash>
#include <QStringList>

#include <algorithm>
#include <numeric>

namespace tensorscope {
namespace {

/// What one word of a tag says. A word may say several things.
enum WordSense : unsigned {
    LossWord = 1,
    MainScoreWord = 2,
    ScoreWord = 4,
    ValidationWord = 8,
    /// Only when, where or how a value was taken: `train`, `mean`.
    NeutralWord = 16,
    CounterWord = 32,
    ResourceWord = 64,
};

const QHash<QString, unsigned>& wordSenses()
{
    static const QHash<QString, unsigned> senses = [] {
        const std::initializer_list<std::pair<unsigned, QString>> table{
            {LossWord | NeutralWord, "loss losses"},
            {MainScoreWord | NeutralWord,
             "accuracy acc acc1 top1 map map50 ap miou iou dice f1 auc auroc bleu rouge rouge1 rougel psnr "
             "reward rewards rew return returns score perplexity ppl wer cer mse mae rmse"},
            {ScoreWord, "precision recall ssim lpips ap50 ap75 top5 acc5 success error err correlation fid"},
            {ValidationWord | NeutralWord, "val valid validation eval evaluation test dev holdout"},
            {NeutralWord, "train training tr mean avg average running main metric metrics charts rollout ray "
                          "tune env runners episode episodic ep bbox segm b coco categorical sparse binary "
                          "batch"},
            {CounterWord | NeutralWord, "epoch epochs step steps iter iters iteration iterations total"},
            {CounterWord,
             "timesteps episodes updates tokens samples seen sampled trained global current num n "
             "since restore this done lifetime agent input"},
            {ResourceWord,
             "time times timer timers timestamp runtime elapsed duration eta second seconds sec "
             "secs ms fps sps throughput memory mem flos flops mfu perf util pid"},
        };
        QHash<QString, unsigned> all;
        for (const auto& [sense, words] : table) {
            for (const QString& word : words.split(' '))
                all[word] = sense;
        }
        return all;
    }();
    return senses;
}

/// In lower case. `valLoss` is two, and `mAP` one.
QStringList wordsOfTag(const QString& tag)
{
    QString spaced;
    for (qsizetype at = 0; at < tag.size(); ++at) {
        if (at > 0 && at + 1 < tag.size() && tag[at - 1].isLower() && tag[at].isUpper()
            && tag[at + 1].isLower())
            spaced += u' ';
        spaced += tag[at].isLetterOrNumber() ? tag[at].toLower() : QChar(u' ');
    }
    return spaced.split(u' ', Qt::SkipEmptyParts);
}

enum class TagKind { WholeLoss, LossTerm, MainScore, OtherScore, Other, Bookkeeping };

struct TagGuess {
    TagKind kind = TagKind::Other;
    bool isValidation = false;

    bool isLoss() const { return kind <= TagKind::LossTerm; }
    bool isScore() const { return kind == TagKind::MainScore || kind == TagKind::OtherScore; }
};

TagGuess guessFromTag(const QString& tag)
{
    // Keras repeats each validation curve under such a name.
    if (tag.endsWith("_vs_iterations"))
        return {};
    if (isSystemMetric(tag))
        return {TagKind::Bookkeeping};
    unsigned any = 0;
    bool isPlain = true;
    bool onlyCounts = true;
    for (const QString& word : wordsOfTag(tag)) {
        const unsigned sense = word.front().isDigit() ? unsigned(NeutralWord) : wordSenses().value(word);
        any |= sense;
        isPlain &= (sense & NeutralWord) != 0;
        onlyCounts &= (sense & (NeutralWord | CounterWord)) != 0;
    }
    TagGuess guess{.isValidation = (any & ValidationWord) != 0};
    if (any & LossWord)
        guess.kind = isPlain && !(any & MainScoreWord) ? TagKind::WholeLoss : TagKind::LossTerm;
    else if (any & (MainScoreWord | ScoreWord))
        guess.kind = isPlain ? TagKind::MainScore : TagKind::OtherScore;
    else if ((any & ResourceWord) || ((any & CounterWord) && onlyCounts))
        guess.kind = TagKind::Bookkeeping;
    return guess;
}

/// One point beside whole curves sums them up, as Trainer's `train/train_loss` does. But an evaluation, or
/// the only loss, that has one point so far is still a result.
void markTotals(std::vector<TagGuess>& guesses, const std::vector<LoggedTag>& tags)
{
    bool hasCurve = false;
    bool hasLossCurve = false;
    bool hasScoreCurve = false;
    for (std::size_t index = 0; index < tags.size(); ++index) {
        hasCurve |= tags[index].points > 1;
        hasLossCurve |= tags[index].points > 1 && guesses[index].isLoss();
        hasScoreCurve |= tags[index].points > 1 && guesses[index].isScore();
    }
    for (std::size_t index = 0; index < tags.size(); ++index) {
        TagGuess& guess = guesses[index];
        const bool isTotal = guess.isLoss()  ? hasLossCurve && !guess.isValidation
                           : guess.isScore() ? hasScoreCurve && !guess.isValidation
                                             : hasCurve;
        if (tags[index].points == 1 && isTotal)
            guess.kind = TagKind::Bookkeeping;
    }
}

} // namespace

std::vector<TagPlace> placesOfTags(const std::vector<LoggedTag>& tags)
{
    constexpr int mostLeadingScores = 4;
    std::vector<TagGuess> guesses;
    guesses.reserve(tags.size());
    for (const LoggedTag& logged : tags)
        guesses.push_back(guessFromTag(logged.tag));
    markTotals(guesses, tags);

    // The training loss is the one that people look at first, and of scores those from validation.
    std::vector<std::size_t> ranked(tags.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::ranges::stable_sort(ranked, {}, [&](std::size_t index) {
        return std::pair(guesses[index].kind, guesses[index].isValidation == guesses[index].isLoss());
    });

    std::vector<TagPlace> places(tags.size());
    std::array<bool, 2> hasLoss{};
    std::optional<TagKind> scoreKind;
    int scores = 0;
    for (const std::size_t index : ranked) {
        const TagGuess& guess = guesses[index];
        if (guess.isScore() && !scoreKind)
            scoreKind = guess.kind;
        if (guess.isLoss() && !std::exchange(hasLoss[guess.isValidation], true))
            places[index] = {TagPlace::Group::Leading, int(guess.isValidation)};
        else if (guess.kind == scoreKind && scores < mostLeadingScores)
            places[index] = {TagPlace::Group::Leading, 2 + scores++};
        else
            places[index] = {guess.kind == TagKind::Bookkeeping ? TagPlace::Group::Trailing
                                                                : TagPlace::Group::Usual,
                             int(guess.kind)};
    }
    return places;
}

} // namespace tensorscope
