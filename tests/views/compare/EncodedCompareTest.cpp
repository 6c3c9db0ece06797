#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/compare/tensors/PairTableView.h"

#include <QJsonDocument>

namespace tensorscope::testing {

/// Quantized weights and LoRA adapters, in the commands and on the Compare page.
class EncodedCompareTest : public QObject {
    Q_OBJECT

    static QString weights(const QString& path) { return fixture("cases/weights/" + path); }

    static QJsonObject pairNamed(const CommandResult& result, const QString& name)
    {
        for (const auto& pair : result.json().value("tensors").toArray()) {
            if (pair.toObject().value("name") == name)
                return pair.toObject();
        }
        return {};
    }

    /// The diff of a case's base with its adapter, after one setting is changed.
    static CommandResult diffWith(const QString& name, const QString& key, const QJsonValue& value)
    {
        const Scratch scratch;
        const QString adapter = scratch.copy(weights(name + "/adapter"), "adapter");
        QJsonObject config = QJsonDocument::fromJson(contentsOf(adapter + "/adapter_config.json")).object();
        config[key] = value;
        scratch.write("adapter/adapter_config.json", QJsonDocument(config).toJson());
        return command({"diff", weights(name + "/base"), adapter});
    }

private slots:
    void aPackedModelIsTheSameAsTheWeightsThatItEncodes()
    {
        for (const QString name : {"gptq-v1", "awq"}) {
            const CommandResult result =
                command({"diff", weights(name), fixture("formats/" + name + "-original.safetensors")});
            QVERIFY2(result.status == Done, qPrintable(result.out + result.err));
            VERIFY_CONTAINS(result.err, "scales and packed integers left out");
        }
        const CommandResult refused = command({"diff", weights("awq-gemv"), weights("awq-gemv")});
        QCOMPARE(refused.status, Failed);
        VERIFY_CONTAINS(refused.err, "\"gemv\" is not decoded");
    }

    void driftFollowsTheWeightsAndNotTheirScales()
    {
        const Scratch scratch;
        scratch.copy(weights("fp8-scale-inv/bf16"), "run/checkpoint-10");
        scratch.copy(weights("fp8-scale-inv/fp8"), "run/checkpoint-20");
        const CommandResult drift = command({"drift", scratch.path("run"), "--json"});
        const double change =
            pairNamed(drift, "model.layers.0.mlp.up_proj.weight")["rel_l2"].toArray().at(0).toDouble();
        // Rounding to three bits of fraction errs by at most a sixteenth.
        QVERIFY(change > 0 && change < 1.0 / 16);
        QVERIFY(!drift.out.contains("weight_scale"));
        const CommandResult check = command({"check", scratch.path("run")});
        QCOMPARE(check.status, Done);
        QVERIFY2(!check.out.contains("_proj"), qPrintable(check.out));
    }

    void anAdapterIsMergedOnEitherSide()
    {
        const QString base = weights("lora-bias/base");
        const QString adapter = weights("lora-bias/adapter");
        const CommandResult forwards = command({"diff", base, adapter, "--json"});
        const CommandResult backwards =
            command({"diff", adapter + "/adapter_model.safetensors", base, "--json"});
        QCOMPARE(backwards.status, FoundSomething);
        VERIFY_CONTAINS(backwards.err, "A is a LoRA adapter");
        QVERIFY(pairNamed(forwards, "fc.weight")["max_abs"].toDouble() > 0);
        QCOMPARE(pairNamed(backwards, "fc.weight").value("max_abs"),
                 pairNamed(forwards, "fc.weight").value("max_abs"));
    }

    void twoAdaptersAreComparedAsStored()
    {
        const Scratch scratch;
        const QString adapter = weights("lora-bias/adapter");
        for (const QString& other :
             {adapter, scratch.copy(adapter + "/adapter_model.safetensors", "copy.safetensors")}) {
            const CommandResult result = command({"diff", adapter, other});
            QCOMPARE(result.status, Done);
            VERIFY_CONTAINS(result.out, "lora_A");
        }
    }

    void whatCannotBeMergedRightlyIsRefused()
    {
        const auto verifyRefused = [](const CommandResult& result, const QString& reason) {
            QCOMPARE(result.status, Failed);
            VERIFY_CONTAINS(result.err, "adapter_model.safetensors: the adapter cannot be merged");
            VERIFY_CONTAINS(result.err, reason);
        };
        verifyRefused(diffWith("lora-bias", "use_dora", true), "use_dora");
        verifyRefused(diffWith("lora-bias", "peft_type", "IA3"), "\"IA3\"");
        verifyRefused(diffWith("lora-bias", "init_lora_weights", "pissa"), "also changes the base");
        verifyRefused(diffWith("lora-bias", "alpha_pattern", QJsonObject{{"(", 1}}), "regular expression");
        verifyRefused(diffWith("lora-gpt2-rslora", "fan_in_fan_out", false), "which way round");
        verifyRefused(command({"diff", weights("gptq"), weights("lora-bias/adapter")}),
                      "has no \"fc.weight\"");
        verifyRefused(command({"diff", weights("lora-bare-base/base"), weights("lora-gpt2-rslora/adapter")}),
                      "its change is");

        const Scratch scratch;
        const QString alone =
            scratch.copy(weights("lora-bias/adapter/adapter_model.safetensors"), "adapter_model.safetensors");
        verifyRefused(command({"diff", weights("lora-bias/base"), alone}), "no adapter_config.json");
    }

    void theComparePageMergesToo()
    {
        Driver driver({weights("lora-bias/base"), weights("lora-bias/adapter")}, pageName::compare);
        auto& table = driver.find<PairTableView>();
        QCOMPARE(countSummary(*table.table().comparison), "2 changed, 5 same");
        driver.clickRow(table, "fc.weight");
        QVERIFY(driver.find<HeatmapPane>().scene());
        VERIFY_CONTAINS(driver.visibleText(), "B is a LoRA adapter");
    }
};

TENSORSCOPE_SUITE(EncodedCompareTest);

} // namespace tensorscope::testing

#include "EncodedCompareTest.moc"
