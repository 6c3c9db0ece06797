#pragma once

#include "readers/formats/metrics/MetricRows.h"

#include <QRegularExpression>
#include <QSet>

// The ways in which trainings print their metrics. Each class is shown every line of a log, and counts those
// that are its own. A copy carries on by itself.
namespace tensorscope::console {

using NamedNumbers = std::vector<std::pair<QString, double>>;

/// For a regular expression that ignores case.
inline const QString numberPattern =
    QStringLiteral(R"([-+]?(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?\d++)?+|(?:nan|inf)(?![a-z])))");

/// `Epoch 3/10`, and then a bar that is redrawn: `10/10 ━━━ 2s 97ms/step - loss: 0.89 - val_loss: 0.62`.
class KerasLines {
public:
    void add(const QString& line);
    std::int64_t count() const { return m_updates == 0 ? 0 : m_updates + m_headers; }
    LogContents contents() const;

private:
    void endEpoch();

    MetricRows m_rows;
    std::optional<double> m_epoch;
    /// Of the epoch's own bar, which validation's and `evaluate`'s differ from.
    QString m_total;
    std::int64_t m_batch = 0;
    NamedNumbers m_values;
    std::int64_t m_headers = 0;
    std::int64_t m_updates = 0;
};

/// Hugging Face's `{'loss': 0.77, 'epoch': 0.5}`, whose step is on the bar that is redrawn after it.
class TrainerLines {
public:
    void add(const QString& line);
    std::int64_t count() const { return m_count; }
    LogContents contents() const;

private:
    void addBar(std::int64_t done, std::int64_t total);
    void addWaitingRows();

    MetricRows m_byBar;
    MetricRows m_byRow;
    std::vector<NamedNumbers> m_waiting;
    /// Of the training's bar; no total until there is one.
    std::int64_t m_done = 0;
    std::int64_t m_total = 0;
    bool m_hasWaitingLoss = false;
    /// The rows were buffered apart from the bars, and so came late and in bursts.
    bool m_isOutOfStep = false;
    std::int64_t m_count = 0;
};

/// Lines that begin with their step: `iter 10: loss 3.1, time 31ms`, `Epoch 3 | loss: 0.21`, `0 train 10.95`.
class StepLines {
public:
    void add(const QString& line);
    std::int64_t count() const { return m_count; }
    LogContents contents() const;

    /// For a line that has no step of its own.
    void addUnder(double epoch, const QString& line);

private:
    struct Counters {
        std::optional<double> epoch;
        std::optional<double> iteration;
        /// What follows the iteration after a slash, or 0.
        double total = 0;
    };

    void addMarked(const QString& line, const QRegularExpressionMatch& marker);
    void addRow(const Counters& counters, QString phase, NamedNumbers values, const QString& date);
    double runningStep(const Counters& counters, const QString& phase);

    MetricRows m_byIteration;
    MetricRows m_byEpoch;
    /// Of the last training line that had an epoch and an iteration, and the iterations before its epoch.
    Counters m_last;
    double m_offset = 0;
    /// The tags that training lines have, and that other phases must therefore not take.
    QSet<QString> m_trainingTags;
    QString m_lastBar;
    std::int64_t m_count = 0;
};

/// `Epoch 3/10` on a line of its own, and its metrics on those below.
class EpochBlocks {
public:
    void add(const QString& line);
    std::int64_t count() const { return m_lines.count(); }
    LogContents contents() const { return m_lines.contents(); }

private:
    std::optional<double> m_epoch;
    StepLines m_lines;
};

} // namespace tensorscope::console
