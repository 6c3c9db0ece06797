#include "model/core/TagOrder.h"

#include "support/Suite.h"

#include <map>

namespace tensorscope::testing {

class TagOrderTest : public QObject {
    Q_OBJECT

private slots:
    void theLossAndMainScoresLeadAndBookkeepingTrails_data()
    {
        // A tag that ends in ! has one point.
        QTest::addColumn<QString>("leading");
        QTest::addColumn<QString>("usual");
        QTest::addColumn<QString>("trailing");
        QTest::newRow("Trainer")
            << "train/loss eval/loss eval/accuracy eval/f1"
            << "eval/precision train/grad_norm train/learning_rate"
            << "eval/runtime eval/samples_per_second eval/steps_per_second train/epoch "
               "train/num_input_tokens_seen train/total_flos! train/train_loss! train/train_runtime!";
        QTest::newRow("Trainer, evaluated once") << "train/loss eval/loss! eval/accuracy!"
                                                 << ""
                                                 << "eval/runtime!";
        QTest::newRow("Lightning") << "train_loss_step val_loss val_acc train_acc"
                                   << "lr-Adam"
                                   << "epoch hp_metric!";
        QTest::newRow("Lightning's first epoch") << "train_loss! val_loss!"
                                                 << "lr-Adam"
                                                 << "epoch";
        QTest::newRow("Keras") << "epoch_loss epoch_sparse_categorical_accuracy"
                               << "epoch_learning_rate evaluation_loss_vs_iterations"
                               << "";
        QTest::newRow("Stable-Baselines3")
            << "train/loss eval/mean_reward rollout/ep_rew_mean"
            << "train/value_loss rollout/ep_len_mean train/approx_kl"
            << "time/fps time/iterations time/time_elapsed time/total_timesteps train/n_updates";
        QTest::newRow("YOLO") << "train/box_loss val/box_loss metrics/mAP50(B) metrics/mAP50-95(B)"
                              << "train/cls_loss val/cls_loss metrics/precision(B) lr/pg0"
                              << "epoch time";
        QTest::newRow("Detectron2") << "total_loss bbox/AP"
                                    << "loss_cls bbox/AP-person bbox/AP50 fast_rcnn/cls_accuracy lr"
                                    << "data_time eta_seconds max_mem time";
        QTest::newRow("Ray")
            << "ray/tune/episode_reward_mean"
            << "ray/tune/episode_reward_max ray/tune/episode_len_mean"
            << "ray/tune/done ray/tune/iterations_since_restore ray/tune/perf/cpu_util_percent "
               "ray/tune/time_this_iter_s ray/tune/timesteps_total ray/tune/training_iteration";
        QTest::newRow("unknown names") << ""
                                       << "alpha! beta!"
                                       << "";
    }

    void theLossAndMainScoresLeadAndBookkeepingTrails()
    {
        QFETCH(const QString, leading);
        QFETCH(const QString, usual);
        QFETCH(const QString, trailing);
        QStringList all = (leading + ' ' + usual + ' ' + trailing).split(' ', Qt::SkipEmptyParts);
        all.sort();
        std::vector<LoggedTag> tags;
        for (const QString& tag : std::as_const(all))
            tags.push_back({QString(tag).remove('!'), tag.endsWith('!') ? 1U : 50U});

        const std::vector<TagPlace> places = placesOfTags(tags);
        std::multimap<TagPlace, QString> ordered;
        for (qsizetype index = 0; index < all.size(); ++index)
            ordered.emplace(places[index], all[index]);
        std::map<TagPlace::Group, QStringList> groups;
        for (const auto& [place, tag] : ordered)
            groups[place.group] << tag;
        QCOMPARE(groups[TagPlace::Group::Leading].join(' '), leading);
        QCOMPARE(groups[TagPlace::Group::Usual].join(' '), usual);
        QCOMPARE(groups[TagPlace::Group::Trailing].join(' '), trailing);
    }
};

TENSORSCOPE_SUITE(TagOrderTest);

} // namespace tensorscope::testing

#include "TagOrderTest.moc"
