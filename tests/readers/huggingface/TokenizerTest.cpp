#include "fuzz/Targets.h"
#include "readers/formats/huggingface/tokenizer/TokenizerFile.h"
#include "support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tensorscope::testing {

class TokenizerTest : public QObject {
    Q_OBJECT

    static QJsonDocument documentAt(const QString& path) { return QJsonDocument::fromJson(contentsOf(path)); }
    static QString fileOf(const QString& name)
    {
        return fixture("cases/running/" + name + "/model/tokenizer.json");
    }

    static QStringList tokensOf(const QString& name, const QString& text)
    {
        const Tokenizer tokenizer = huggingface::parseTokenizer(contentsOf(fileOf(name)));
        QStringList tokens;
        for (const std::int64_t id : tokenizer.encode(text, {}))
            tokens << tokenizer.textOf(id);
        return tokens;
    }

    static QString errorWith(const QString& key, const QJsonObject& part)
    {
        QJsonObject file = documentAt(fileOf("hf-bert")).object();
        QJsonObject changed = file[key].toObject();
        for (const QString& name : part.keys())
            changed[name] = part[name];
        file[key] = changed;
        return errorOf(
            [&] { huggingface::parseTokenizer(QJsonDocument(file).toJson()).encode("a text", {}); });
    }

private slots:
    void givesTheLibrarysIds_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QJsonArray>("samples");
        for (const QString& path : fixturesLike({"tokenizers/*/tokenizer.json"}))
            QTest::newRow(qPrintable(path.section('/', -2, -2)))
                << path << documentAt(folderOf(path) + "/tokenized.json").array();
        for (const QString& path : fixturesLike({"cases/running/*/model/tokenizer.json"})) {
            const QJsonArray samples = documentAt(path.section('/', 0, -3) + ".json")["tokenized"].toArray();
            if (!samples.isEmpty())
                QTest::newRow(qPrintable("case " + path.section('/', -3, -3))) << path << samples;
        }
    }

    void givesTheLibrarysIds()
    {
        QFETCH(QString, file);
        QFETCH(QJsonArray, samples);
        QVERIFY(!samples.isEmpty());
        const Tokenizer tokenizer = huggingface::parseTokenizer(contentsOf(file));
        for (const auto& item : samples) {
            const QJsonObject sample = item.toObject();
            QJsonArray ids;
            for (const std::int64_t id : tokenizer.encode(sample["text"].toString(), {}))
                ids << qint64(id);
            QVERIFY2(ids == sample["ids"].toArray(),
                     QJsonDocument(QJsonArray{sample, ids}).toJson(QJsonDocument::Compact).constData());
        }
    }

    void tokensReadAsTheTextThatTheyCover()
    {
        QCOMPARE(tokensOf("hf-gpt2-bare", "The loss\n猫").join(""), "The loss\n<0xE7><0x8C><0xAB>");
        QCOMPARE(tokensOf("hf-phi3", "The loss\nfell").mid(1).join(""), " The loss\nfell");
        QCOMPARE(tokensOf("hf-bert", "The [MASK]"), (QStringList{"[CLS]", "the", "[MASK]", "[SEP]"}));
        QCOMPARE(huggingface::parseTokenizer(contentsOf(fileOf("hf-bert"))).textOf(9000), "#9000");
    }

    void unknownPartsAreRefusedByName()
    {
        for (const QString stage : {"normalizer", "pre_tokenizer", "model", "post_processor"})
            VERIFY_CONTAINS(errorWith(stage, {{"type", "Novel"}}), stage + " \"Novel\"");
        VERIFY_CONTAINS(errorWith("model", {{"type", "BPE"}, {"dropout", 0.1}}), "random");
        VERIFY_CONTAINS(errorWith("model", {{"vocab", QJsonObject{{"a", "b"}}}}), "damaged");
        VERIFY_CONTAINS(
            errorWith("pre_tokenizer", {{"type", "Split"}, {"pattern", QJsonObject{{"Regex", "("}}}}),
            "is not understood");
    }

    void aTextCannotBeBlownUp()
    {
        const QJsonObject step{
            {"type", "Replace"}, {"pattern", QJsonObject{{"String", "a"}}}, {"content", QString(3000, 'a')}};
        VERIFY_CONTAINS(
            errorWith("normalizer", {{"type", "Sequence"}, {"normalizers", QJsonArray{step, step, step}}}),
            "limit");
    }

    void copiesAreSharedAndARewrittenFileIsReadAgain()
    {
        const Scratch scratch;
        const Location copy(scratch.copy(fileOf("hf-bert"), "tokenizer.json"));
        const auto first = huggingface::sharedTokenizer(Location(fileOf("hf-bert")), {});
        QCOMPARE(huggingface::sharedTokenizer(copy, {}), first);
        scratch.write("tokenizer.json", contentsOf(fileOf("hf-phi3")));
        QCOMPARE(huggingface::sharedTokenizer(copy, {})->textOf(1), "<s>");
    }
};

TENSORSCOPE_SUITE(TokenizerTest);

} // namespace tensorscope::testing

#include "TokenizerTest.moc"
