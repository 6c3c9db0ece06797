#include "model/core/Names.h"

#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class NamesTest : public QObject {
    Q_OBJECT

private slots:
    void numbersInNamesSortByValue()
    {
        QStringList names{"layer10", "layer2.bias", "layer02", "layer2", "head", "layer"};
        std::ranges::sort(names, NaturalOrder());
        QCOMPARE(names, QStringList({"head", "layer", "layer02", "layer2", "layer2.bias", "layer10"}));
    }

    void aNameMatchesItselfWhateverItHolds()
    {
        QVERIFY(matchesPattern("loss[0]*", "loss[0]*"));
        QVERIFY(matchesPattern("train/a/loss", "train/*"));
        QVERIFY(matchesPattern("run7", "run?"));
        QVERIFY(!matchesPattern("train/loss", "loss"));
    }

    void aFilterNeedsEveryWord()
    {
        QVERIFY(matchesFilter("Encoder/conv1/kernel", "kernel encoder"));
        QVERIFY(!matchesFilter("Encoder/conv1/kernel", "kernel decoder"));
        for (const char* filter :
             {"loss|lr", "LOSS | lr", "^train/.*s$", "train (loss|lr)", "lo[sz]+", "*/loss"})
            QVERIFY2(matchesFilter("train/loss", filter), filter);
        for (const char* filter : {"acc|lr", "^loss", "val loss|lr", "[loss]", "l.ss", "(loss|"})
            QVERIFY2(!matchesFilter("train/loss", filter), filter);
        QVERIFY(matchesFilter("a(b|c", "(b|"));
    }

    void wordsSayWhichWayIsBetter()
    {
        using enum TagMeaning::Better;
        for (const char* tag : {"val/accuracy",
                                "valacc",
                                "valAcc",
                                "PSNR",
                                "metrics/mAP50-95(B)",
                                "MAP@10",
                                "mIoU",
                                "MIOU",
                                "meanIoU",
                                "bbox/APs",
                                "F1Score",
                                "eval_rougeLsum",
                                "top1",
                                "Acc@5",
                                "ep_rew_mean",
                                "eprewmean",
                                "AverageEpRet",
                                "episodic_return",
                                "nDCG",
                                "MulticlassAUROC",
                                "gloss_accuracy"})
            QVERIFY2(meaningOfTag(tag).better == Higher, tag);
        for (const char* tag : {"loss", "LOSS", "valloss", "GANLoss", "reward_loss", "top1_error", "val/WER",
                                "errD", "val_RMSE", "fid_score", "sparse_categorical_crossentropy", "ppl"})
            QVERIFY2(meaningOfTag(tag).better == Lower, tag);
        for (const char* tag :
             {"heatmap", "heatMap", "feature_map", "power", "answer", "accumulation", "gap", "lr", "terrain",
              "lossless", "previous", "f16_share", "ent_coef", "indices", "grad_norm"})
            QVERIFY2(meaningOfTag(tag).better == Unknown, tag);
    }

    void onlyReinforcementLearningAndGansHaveMovingTargets()
    {
        for (const char* tag : {"train/value_loss", "losses/qf1_loss", "LossQ", "td_error", "loss_D", "errG",
                                "loss/discriminator", "rollout/ep_len_mean", "train/entropy_loss"})
            QVERIFY2(meaningOfTag(tag).showsMovingTarget, tag);
        for (const char* tag :
             {"train/loss", "cross_entropy_loss", "CrossEntropyLoss", "loss_value", "loss_3d", "d0.loss_cls",
              "rewards/chosen", "factor_loss", "organ_loss", "std_loss", "seq_loss"})
            QVERIFY2(!meaningOfTag(tag).showsMovingTarget, tag);
    }

    void theEndOfATensorsNameSaysWhatItIs()
    {
        using enum TensorMeaning;
        for (const char* name :
             {"attention_mask", "h.0.attn.masked_bias", "h.0.attn.bias", "rope.inv_freq", "mask:0"})
            QVERIFY2(meaningOfTensor(name) == Constant, name);
        for (const char* name :
             {"callbacks/EarlyStopping{}/best_score", "best_val_loss", "scheduler/best", "observer.min_val"})
            QVERIFY2(meaningOfTensor(name) == Bookkeeping, name);
        for (const char* name : {"mask_head.weight", "mask_token", "ensemble.weight", "best_model/fc.weight"})
            QVERIFY2(meaningOfTensor(name) == Unknown, name);
        QCOMPARE(meaningOfTensor("model.embed_tokens.weight"), Embedding);
    }

    void anUnknownNameSuggestsTheNearestFirst()
    {
        const auto lookUp = [] { requireMatches("tag", {"lsos"}, {"accuracy", "loss", "learning_rate"}); };
        VERIFY_CONTAINS(errorOf(lookUp), "nearest: \"loss\"");
    }
};

TENSORSCOPE_SUITE(NamesTest);

} // namespace tensorscope::testing

#include "NamesTest.moc"
