#include "model/compare/AdamUpdate.h"

#include "MadeRuns.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class AdamUpdateTest : public QObject {
    Q_OBJECT

private slots:
    void momentsAreFoundThroughWrappers_data()
    {
        QTest::addColumn<QString>("stored");
        for (const char* stored : {"block.w", "module.block.w", "_orig_mod.block._fsdp_wrapped_module.w",
                                   "block._checkpoint_wrapped_module.w"})
            QTest::newRow(stored) << stored;
    }

    /// The first step moves every weight by the rate, whatever the size of its gradient.
    void momentsAreFoundThroughWrappers()
    {
        QFETCH(QString, stored);
        const auto catalog = std::make_shared<Catalog>();
        catalog->tensors = {{"block.w", vectorOf({5, 6})},
                            {"state/" + stored + "/exp_avg", vectorOf({1, -2}), Role::Optimizer},
                            {"state/" + stored + "/exp_avg_sq", vectorOf({1, 4}), Role::Optimizer},
                            {"state/" + stored + "/step", vectorOf({1}), Role::Optimizer}};
        catalog->metadata = {{"param_groups/0/params", '[' + stored + ']'},
                             {"param_groups/0/lr", 0.25},
                             {"param_groups/0/eps", 0.0},
                             {"param_groups/0/betas", QString("[0.5, 0.75]")}};
        const std::optional<Tensor> update = AdamState(*catalog, {catalog}).updateOf(catalog->tensors[0]);
        QVERIFY(update);
        QCOMPARE(update->readAll<float>(), std::vector<float>({0.25, -0.25}));
    }
};

TENSORSCOPE_SUITE(AdamUpdateTest);

} // namespace tensorscope::testing

#include "AdamUpdateTest.moc"
