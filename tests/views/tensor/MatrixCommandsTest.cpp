#include "model/tensor/Sources.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"
#include "views/export/DataWriters.h"

#include <QBuffer>
#include <QJsonDocument>

#include <numeric>
#include <random>

namespace tensorscope::testing {

/// The expected values are NumPy's; see fixtures/matrices/make.py.
class MatrixCommandsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const QJsonObject m_expected =
        QJsonDocument::fromJson(contentsOf(fixture("matrices/expected.json"))).object();
    const QString m_logs = fixture("matrices/logs");
    const QString m_digits = fixture("matrices/digits.npz");
    const QString m_language = fixture("language/manual");

    Tensor written(const QStringList& words) const
    {
        const CommandResult result = command(words + QStringList{"-o", m_scratch.path("out.npy")});
        if (result.status != Done)
            throw Error(result.err);
        const Tensor tensor = scanFile(m_scratch.path("out.npy")).tensors.front().tensor;
        return memoryTensor(tensor.shape(), tensor.readAll<double>());
    }

    static bool agree(const std::vector<double>& found, const QJsonValue& expected, double tolerance)
    {
        const auto isClose = [&](double value, const QJsonValue& wanted) {
            return std::abs(value - wanted.toDouble()) <= tolerance;
        };
        const QJsonArray wanted = expected.toArray();
        return std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(), isClose);
    }

    /// The share of the rows whose nearest other point, on the plane, is of their own class.
    static double purityOf(const Tensor& points, const std::vector<double>& classes)
    {
        const std::vector<double> places = points.readAll<double>();
        double pure = 0;
        for (std::size_t row = 0; row < classes.size(); ++row) {
            std::pair nearest(HUGE_VAL, 0.0);
            for (std::size_t other = 0; other < classes.size(); ++other) {
                const double distance = std::hypot(places[2 * row] - places[2 * other],
                                                   places[2 * row + 1] - places[2 * other + 1]);
                if (other != row && distance < nearest.first)
                    nearest = {distance, classes[other]};
            }
            pure += int(nearest.second == classes[row]);
        }
        return pure / double(classes.size());
    }

    static double cosineOf(const Tensor& one, const Tensor& other)
    {
        const auto dot = [](const Tensor& left, const Tensor& right) {
            const std::vector<double> values = left.readAll<double>();
            return std::inner_product(values.begin(), values.end(), right.readAll<double>().begin(), 0.0);
        };
        return dot(one, other) / std::sqrt(dot(one, one) * dot(other, other));
    }

    void save(const QString& name, const Tensor& tensor) const
    {
        QBuffer file;
        file.open(QIODevice::WriteOnly);
        writeNpy(file, tensor);
        m_scratch.write(name, file.data());
    }

private slots:
    void singularValuesAreNumPys()
    {
        for (const auto& [name, rank] :
             {std::pair("graded", 24), {"kernel", 6}, {"half", 3}, {"integers", 2}}) {
            const QStringList words{"spectrum", fixture("matrices/matrices.npz"), name};
            const std::vector<double> values = written(words).readAll<double>();
            QVERIFY2(agree(values, m_expected[name], 1e-14 * values.front()), name);
            QCOMPARE(command(words + QStringList("--json")).json()["rank"], rank);
            QCOMPARE(written(words + QStringList("--top=2")).shape(), Shape{2});
        }
    }

    void aSpectrumIsOfEveryStepOrOfAChange()
    {
        const QStringList words{"spectrum", m_language, "model.layers.0.mlp.up_proj.weight"};
        const Tensor steps = written(words + QStringList("--over-steps"));
        QCOMPARE(steps.shape(), (Shape{2, 32}));
        for (const int step : {0, 1})
            QVERIFY(agree(steps.readValues<double>({{step, 1}, {0, 32}}), m_expected["steps"][step], 1e-12));
        QVERIFY(agree(written(words + QStringList("--step-a=100")).readAll<double>(), m_expected["change"],
                      1e-7));
        QVERIFY(
            agree(written(words + QStringList{"--minus", m_language + "/checkpoint-100"}).readAll<double>(),
                  m_expected["change"], 1e-7));
        VERIFY_CONTAINS(command(words + QStringList{"--minus", m_digits}).err, "no tensor that pairs with");
    }

    void aLoraAdapterHasItsRank()
    {
        const QString adapter = fixture("cases/running/hf-lora/adapter");
        const QString base = fixture("cases/running/hf-lora/base");
        const QString weight = "model.layers.0.self_attn.q_proj.weight";
        const QString factor = "base_model.model.model.layers.0.self_attn.q_proj.lora_B.weight";
        for (const QStringList& words : {QStringList{"spectrum", adapter, weight, "--minus", base},
                                         {"spectrum", adapter, factor, "--minus", base},
                                         {"spectrum", base, weight, "--minus", adapter}}) {
            QCOMPARE(command(words + QStringList("--json")).json()["rank"], 4);
            QVERIFY(
                agree(written(words + QStringList("--top=4")).readAll<double>(), m_expected["lora"], 1e-6));
        }
    }

    void principalComponentsAreNumPys()
    {
        const Tensor points = written({"project", m_logs, "features", "--dimensions=3"});
        QCOMPARE(points.shape(), (Shape{120, 3}));
        QVERIFY(agree(points.readAll<double>(), m_expected["pca"], 1e-9));
        QCOMPARE(command({"project", m_logs, "features", "-o", m_scratch.path("points.csv")}).status, Done);
        const QByteArrayList lines = contentsOf(m_scratch.path("points.csv")).split('\n');
        QCOMPARE(lines[0], "row,x,y,name,digit,ink");
        QVERIFY(lines[2].startsWith("1,") && lines[2].endsWith(",one #1,1,313"));
    }

    void theNearestRowsAreNumPys()
    {
        for (const auto& [key, words] :
             {std::pair("near", QStringList{m_logs, "features", "--near=7"}),
              {"near", {m_logs, "features", "--near=seven #7"}},
              {"tokens", {m_language, "model.embed_tokens.weight", "--near=300"}}}) {
            QJsonArray rows;
            std::vector<double> cosines;
            for (const auto& near :
                 command(QStringList{"project", "--json"} + words).json().value("near").toArray()) {
                rows << near.toObject()["row"];
                cosines.push_back(near.toObject()["cosine"].toDouble());
                QVERIFY(!near.toObject()["label"].toString().isEmpty());
            }
            QCOMPARE(rows, m_expected[key]["rows"].toArray());
            QVERIFY(agree(cosines, m_expected[key]["cosines"], 1e-12));
        }
    }

    void tokensNameTheRowsOfAnEmbeddingAndOfItsSlice()
    {
        const QJsonObject vocabulary = QJsonDocument::fromJson(contentsOf(
            m_language + "/checkpoint-1500/tokenizer.json"))["model"]["vocab"]
                                           .toObject();
        const int file = vocabulary["Ġfile"].toInt();
        const QStringList words{"project", m_language, "model.embed_tokens.weight", "--near= file", "--json"};
        QCOMPARE(command(words).json()["row"], file);
        QCOMPARE(command(words + QStringList("--slice=100:")).json()["row"], file - 100);
    }

    void umapSeparatesTheDigitsAndFollowsItsSeed()
    {
        const std::vector<double> digits = scanFile(m_digits).find("digit")->tensor.readAll<double>();
        const QStringList words{"project", m_digits, "pixels", "--method=umap"};
        // umap-learn reaches 0.98, and PCA 0.59.
        QCOMPARE_GT(purityOf(written(words), digits), 0.97);
        const QStringList few = words + QStringList("--slice=:200");
        QCOMPARE(written(few).readAll<double>(), written(few).readAll<double>());
        QVERIFY(written(few).readAll<double>() != written(few + QStringList("--seed=1")).readAll<double>());
    }

    void anAlignedStepResemblesItsAnchor()
    {
        for (const QString method : {"--method=pca", "--method=umap"}) {
            const QStringList words{"project", m_logs, "features", method};
            const Tensor aligned = written(words + QStringList{"--step=20", "--align-to=100"});
            QCOMPARE_GT(cosineOf(aligned, written(words)), 0.7);
            QCOMPARE_GT(cosineOf(aligned, written(words)),
                        cosineOf(written(words + QStringList("--step=20")), written(words)));
        }
    }

    void aligningInventsNoClasses()
    {
        std::vector<double> digits = scanFile(m_digits).find("digit")->tensor.readValues<double>({{0, 500}});
        std::mt19937 random(1);
        std::vector<float> noise(std::size_t(500) * 64);
        std::ranges::generate(noise, [&] { return std::normal_distribution<float>()(random); });
        save("steps/x_step_0.npy", memoryTensor({500, 64}, noise));
        save("steps/x_step_1.npy", regionOf(scanFile(m_digits).find("pixels")->tensor, {{0, 500}, {0, 64}}));
        const Tensor points =
            written({"project", m_scratch.path("steps"), "x", "--method=umap", "--step=0", "--align-to=1"});
        QCOMPARE_LT(purityOf(points, digits), 0.15);
    }

    void mistakesAreNamed()
    {
        const auto refusal = [&](const QStringList& flags) {
            const CommandResult result = command(QStringList{"project", m_logs, "features"} + flags);
            return result.status == Failed ? result.err : "it was accepted";
        };
        VERIFY_CONTAINS(refusal({}), "-o, or give --near");
        VERIFY_CONTAINS(refusal({"--near=120"}), "from 0 to 119");
        VERIFY_CONTAINS(refusal({"--near=sevn #7"}), "seven #7");
        VERIFY_CONTAINS(refusal({"--near=1", "--color-by=digits"}), "\"digit\"");
        VERIFY_CONTAINS(refusal({"--near=1", "--labels=pyramid_FACE"}), "there are 120 rows");
        VERIFY_CONTAINS(command({"spectrum", m_digits, "digit"}).err,
                        "digits.npz: a tensor of shape [1797] is no matrix");
    }

    void aMeshIsWrittenAsItWasLogged()
    {
        QCOMPARE(command({"mesh", m_logs, "pyramid", "--step=20", "-o", m_scratch.path("mesh.obj")}).status,
                 Done);
        QCOMPARE(contentsOf(m_scratch.path("mesh.obj")),
                 "v 21 21 21 1 0 0\nv -21 -21 21 0 1 0\nv 21 -21 -21 0 0 1\nv -21 21 -21 1 0 1\n"
                 "f 1 3 4\nf 1 4 2\nf 1 2 3\nf 2 4 3\n");
        VERIFY_CONTAINS(command({"mesh", m_logs, "cloud", "--item=2", "-o", m_scratch.path("mesh.obj")}).err,
                        "no item 2");
    }

    void whatAMeshCannotShowIsCounted()
    {
        const auto part = [](const QByteArray& tag, const QList<float>& values) {
            using namespace events;
            return summary(tag, 0,
                           field(8, tensorMessage(1, {1, values.size() / 3, 3}, field(4, packed(values))))
                               + plugin("mesh"));
        };
        const QString log =
            m_scratch.write("broken/events.out.tfevents.1",
                            events::fileHeader() + part("m_VERTEX", {NAN, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0})
                                + part("m_FACE", {0, 1, 2, 1, 2, 3, 1, 2, 4}));
        const CommandResult result = command({"mesh", log, "m", "-o", m_scratch.path("mesh.obj")});
        VERIFY_CONTAINS(result.err, "infinity left out: 1.");
        VERIFY_CONTAINS(result.err, "missing vertex left out: 2.");
        QCOMPARE(contentsOf(m_scratch.path("mesh.obj")), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }
};

TENSORSCOPE_SUITE(MatrixCommandsTest);

} // namespace tensorscope::testing

#include "MatrixCommandsTest.moc"
