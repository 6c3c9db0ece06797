#include "model/core/Numbers.h"
#include "model/tensor/Tensor.h"
#include "readers/Registry.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>

#include <numeric>

namespace tensorscope::testing {

class CorpusTest : public QObject {
    Q_OBJECT

private:
    QJsonObject m_case;
    QString m_folder;
    QStringList m_target;

    static QJsonObject rowWith(const QJsonArray& rows, const QJsonObject& wanted, const QStringList& keys)
    {
        for (const auto& row : rows) {
            if (std::ranges::all_of(keys,
                                    [&](const QString& key) { return row.toObject()[key] == wanted[key]; }))
                return row.toObject();
        }
        return {};
    }

    static void compareNumber(double found, const QJsonValue& wanted, double tolerance)
    {
        const double expected = wanted.isString() ? *parseNumber(wanted.toString()) : wanted.toDouble();
        const bool isClose = found == expected || std::abs(found - expected) <= tolerance
                          || (std::isnan(found) && std::isnan(expected));
        QVERIFY2(isClose, qPrintable(exactText(found) + " is not " + exactText(expected)));
    }

    static double magnitudeOf(const QJsonObject& tensor)
    {
        return std::max(std::abs(tensor["min"].toDouble()), std::abs(tensor["max"].toDouble()));
    }

    /// Runs a command that writes an array, and holds that to the framework's samples.
    static void checkWritten(const QStringList& words, const QJsonObject& wanted, double tolerance)
    {
        const Scratch scratch;
        const CommandResult result = command(words + QStringList{"-o", scratch.path("out.npy")});
        QVERIFY2(result.status == Done, qPrintable(result.err));
        const Tensor written = scanFile(scratch.path("out.npy")).tensors.front().tensor;
        QCOMPARE(shapeText(written.shape()),
                 '[' + wanted["shape"].toVariant().toStringList().join(", ") + ']');
        const std::vector<double> values = written.readAll<double>();
        for (const auto& sample : wanted["samples"].toArray())
            compareNumber(values.at(sample.toArray()[0].toInteger()), sample.toArray()[1],
                          tolerance * magnitudeOf(wanted));
    }

    void checkTensors(const QJsonArray& listed) const
    {
        const QJsonObject tensors = m_case["tensors"].toObject();
        int dumpsLeft = 20;
        for (const QString& name : tensors.keys()) {
            const QJsonObject wanted = tensors[name].toObject();
            const QJsonObject found = rowWith(listed, {{"name", name}}, {"name"});
            for (const QString& key : wanted.keys()) {
                if (QStringList{"dtype", "shape", "nan", "inf"}.contains(key))
                    QCOMPARE(found[key], wanted[key]);
                else if (key != "samples")
                    compareNumber(found[key].toDouble(std::nan("")), wanted[key], 1e-5 * magnitudeOf(wanted));
            }
            if (wanted.contains("samples") && wanted["dtype"] != "string" && dumpsLeft-- > 0)
                checkWritten(QStringList{"dump", m_target.front(), name} + m_target.mid(1), wanted, 1e-6);
        }
    }

    void checkSeries(const QJsonArray& listed) const
    {
        for (const auto& item : m_case["series"].toArray()) {
            const QJsonObject wanted = item.toObject();
            const QJsonObject found = rowWith(listed, wanted, {"run", "tag"});
            QCOMPARE(found["kind"], wanted["kind"]);
            QCOMPARE(found["count"], wanted["count"]);
            if (wanted.contains("last")) {
                const double last = *parseNumber(found["last"].toVariant().toString());
                compareNumber(last, wanted["last"][1], std::isfinite(last) ? 1e-6 * std::abs(last) : 0);
            }
            if (wanted.contains("best")) {
                compareNumber(found["best"].toDouble(std::nan("")), wanted["best"],
                              1e-6 * std::abs(wanted["best"].toDouble()));
            }
        }
        for (const auto& item : m_case["logged"].toArray()) {
            const QJsonObject wanted = item.toObject();
            const QStringList words{"dump",
                                    m_target.front(),
                                    wanted["tag"].toString(),
                                    "--run",
                                    wanted["run"].toString(),
                                    "--step",
                                    QString::number(wanted["step"].toInteger())};
            if (wanted["tensor"]["dtype"] != "string")
                checkWritten(words, wanted["tensor"].toObject(), 1e-6);
        }
    }

    static void compareRows(const QJsonArray& found, const QJsonArray& wanted)
    {
        for (const auto& item : wanted) {
            const QJsonObject row = item.toObject();
            const QJsonObject same = rowWith(found, row, {"name"});
            for (const QString& key : row.keys())
                QCOMPARE(same[key], row[key]);
        }
    }

    void checkLayers() const
    {
        const QJsonObject wanted = m_case["layers"].toObject();
        if (wanted.isEmpty())
            return;
        const QStringList words = QStringList{"layers", "--json"} + m_target;
        const QJsonObject found = command(words).json();
        for (const char* key : {"total", "trainable", "non_trainable"}) {
            if (wanted.contains(key))
                QCOMPARE(found[key], wanted[key]);
        }
        compareRows(found["rows"].toArray(), wanted["rows"].toArray());
        const QJsonObject totals = wanted["up_to"].toObject();
        for (const QString& layer : totals.keys())
            QCOMPARE(command(words + QStringList{"--up-to", layer}).json().value("total"), totals[layer]);
    }

    void checkDiff() const
    {
        const QJsonObject wanted = m_case["diff"].toObject();
        if (wanted.isEmpty())
            return;
        const QJsonObject found =
            command(QStringList{"diff", m_target.front(), m_folder + wanted["other"].toString(), "--json"}
                    + wanted["args"].toVariant().toStringList())
                .json();
        for (const char* side : {"only_a", "only_b"}) {
            if (wanted.contains(side))
                QCOMPARE(found[side].toArray().size(), wanted[side].toArray().size());
        }
        const QJsonObject pairs = wanted["tensors"].toObject();
        for (const QString& name : pairs.keys()) {
            const QJsonObject pair = pairs[name].toObject();
            const QJsonObject same = rowWith(found["tensors"].toArray(), {{"name", name}}, {"name"});
            QCOMPARE(same["status"], pair["status"]);
            for (const char* key : {"max_abs", "rel_l2", "cosine"}) {
                if (pair[key].isDouble())
                    compareNumber(same[key].toDouble(std::nan("")), pair[key],
                                  1e-9 + 1e-4 * std::abs(pair[key].toDouble()));
            }
        }
    }

    void checkGraph() const
    {
        const QJsonObject wanted = m_case["graph"].toObject();
        if (wanted.isEmpty())
            return;
        const QJsonArray nodes =
            command(QStringList{"graph", "--json"} + m_target).json().value("nodes").toArray();
        QCOMPARE(nodes.size(), wanted["count"].toInteger(nodes.size()));
        compareRows(nodes, wanted["nodes"].toArray());
    }

    void checkComputed() const
    {
        for (const auto& item : m_case["activations"].toArray()) {
            const QJsonObject wanted = item.toObject();
            QStringList words{"activations", m_target.front(), "--layer", wanted["layer"].toString()};
            if (wanted.contains("input"))
                words << "--input" << m_folder + wanted["input"].toString();
            checkWritten(words + wanted["args"].toVariant().toStringList(), wanted["tensor"].toObject(),
                         1e-4);
        }
        for (const auto& item : m_case["density"].toArray()) {
            const QJsonObject wanted = item.toObject();
            if (wanted.contains("tensor"))
                checkWritten(QStringList{"density", m_target.front()}
                                 + wanted["args"].toVariant().toStringList(),
                             wanted["tensor"].toObject(), 1e-3);
        }
    }

    /// `group` is the folder of the case's description.
    void checkRenders(const QString& group) const
    {
        for (const auto& item : m_case["renders"].toArray()) {
            const QJsonObject wanted = item.toObject();
            const Scratch scratch;
            QStringList words{"render", m_target.front(), "-o", scratch.path("out.npy")};
            for (const QString& word : wanted["args"].toVariant().toStringList())
                words << (word.startsWith("../") ? m_folder + word : word);
            const CommandResult result = command(words);
            QVERIFY2(result.status == Done, qPrintable(result.err));

            const Tensor found = scanFile(scratch.path("out.npy")).tensors.front().tensor;
            const Tensor expected = scanFile(group + '/' + wanted["image"].toString()).tensors.front().tensor;
            QCOMPARE(found.shape(), expected.shape());
            const std::vector<double> values = found.readAll<double>();
            const double squares = std::inner_product(
                values.begin(), values.end(), expected.readAll<double>().begin(), 0.0, std::plus(),
                [](double left, double right) { return (left - right) * (left - right); });
            const double psnr = -10 * std::log10(squares / double(values.size()));
            QVERIFY2(psnr >= wanted["psnr"].toDouble(), qPrintable(exactText(psnr) + " dB"));
        }
    }

    static QStringList sortedTexts(const QJsonValue& items)
    {
        QStringList texts = items.toVariant().toStringList();
        texts.sort();
        texts.removeDuplicates();
        return texts;
    }

    /// The runs, their curves and their checkpoints' steps: these and no others.
    void checkGrouping(const QJsonObject& listed)
    {
        if (m_case.contains("runs"))
            QCOMPARE(sortedTexts(listed["runs"]), sortedTexts(m_case.value("runs")));
        for (const auto& [key, list, column] :
             {std::tuple("tags", "series", "tag"), {"steps", "checkpoints", "step"}}) {
            const QJsonObject wanted = m_case.value(key).toObject();
            for (const QString& run : wanted.keys()) {
                QJsonArray found;
                for (const auto& item : listed[list].toArray()) {
                    const QJsonObject row = item.toObject();
                    if (row["run"] == run && !row[column].isNull()
                        && (!row.contains("tag") || row["kind"] == "scalar"))
                        found << row[column];
                }
                QCOMPARE(sortedTexts(found), sortedTexts(wanted[run]));
            }
        }
        const QJsonObject hparams = m_case.value("hparams").toObject();
        for (const QString& run : hparams.keys()) {
            for (const QString& name : hparams[run].toObject().keys())
                QCOMPARE(listed["hparams"][run][name], hparams[run][name]);
        }
        for (const QString& path : sortedTexts(m_case.value("passed_over")))
            VERIFY_CONTAINS(QJsonDocument(listed["passed_over"].toArray()).toJson(), path + '"');
    }

    void checkSteps()
    {
        const QJsonArray series = m_case.value("series").toArray();
        const QString points = series.isEmpty() ? QString() : command(QStringList{"scalars"} + m_target).out;
        for (const auto& item : series) {
            const QJsonObject wanted = item.toObject();
            const QString curve = '\n' + wanted["run"].toString() + ',' + wanted["tag"].toString() + ',';
            // A name that CSV must quote has a test of its own.
            if (!wanted.contains("first") || !points.contains(curve))
                continue;
            const auto stepAt = [&](qsizetype row) {
                return points.mid(row + curve.size(), 24).section(',', 0, 0).toLongLong();
            };
            QCOMPARE(stepAt(points.indexOf(curve)), wanted["first"][0].toInteger());
            QCOMPARE(stepAt(points.lastIndexOf(curve)), wanted["last"][0].toInteger());
        }
    }

    void checkFindings() const
    {
        if (!m_case.contains("findings"))
            return;
        const QJsonArray found =
            command(QStringList{"check", "--json"} + m_target).json().value("findings").toArray();
        const QJsonArray wanted = m_case["findings"].toArray();
        for (const auto& item : found) {
            const QJsonObject finding = item.toObject();
            QVERIFY2(!wanted.isEmpty() || finding["severity"] == "note",
                     qPrintable(finding["message"].toString()));
        }
        for (const auto& item : wanted) {
            const QJsonObject one = item.toObject();
            const auto fits = [&](const QJsonValue& finding) {
                const qint64 step = finding["step"].toInteger();
                return finding["kind"] == one["kind"]
                    && (!one.contains("name") || finding["name"] == one["name"])
                    && step >= one["steps"][0].toInteger(step) && step <= one["steps"][1].toInteger(step);
            };
            QVERIFY2(std::any_of(found.begin(), found.end(), fits),
                     QJsonDocument(found).toJson().constData());
        }
    }

private slots:
    void readsAsTheFrameworkDoes_data()
    {
        QTest::addColumn<QString>("description");
        for (QDirIterator groups(fixture("cases"), QDir::Dirs | QDir::NoDotAndDotDot); groups.hasNext();) {
            for (const QFileInfo& file : QDir(groups.next()).entryInfoList({"*.json"}, QDir::Files))
                QTest::newRow(qPrintable(groups.fileName() + '/' + file.completeBaseName()))
                    << file.filePath();
        }
    }

    void readsAsTheFrameworkDoes()
    {
        QFETCH(QString, description);
        m_case = QJsonDocument::fromJson(contentsOf(description)).object();
        const QFileInfo file(description);
        m_folder = file.path() + '/' + m_case.value("folder").toString(file.completeBaseName()) + '/';
        m_target = QStringList{m_folder + m_case.value("open").toString()}
                 + m_case.value("args").toVariant().toStringList();

        const CommandResult listing = command(QStringList{"ls", "--stats", "--json"} + m_target);
        const QString complaint = m_case.value("error").toString(m_case.value("warning").toString());
        const QRegularExpression pattern(complaint, QRegularExpression::CaseInsensitiveOption);
        QVERIFY2(QString(listing.err).remove(m_folder).contains(pattern), qPrintable(listing.err));
        QCOMPARE(listing.status, m_case.contains("error") ? Failed : Done);
        if (listing.status == Failed)
            return;
        checkTensors(listing.json()["tensors"].toArray());
        checkSeries(listing.json()["series"].toArray());
        checkGrouping(listing.json());
        for (const auto& other : m_case.value("also_open").toArray())
            checkGrouping(
                command(QStringList{"ls", "--json", m_folder + other.toString()} + m_target.mid(1)).json());
        checkSteps();
        checkLayers();
        checkDiff();
        checkGraph();
        checkComputed();
        checkRenders(file.path());
        checkFindings();
    }
};

TENSORSCOPE_SUITE(CorpusTest);

} // namespace tensorscope::testing

#include "CorpusTest.moc"
