#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class ConsoleLogTest : public QObject {
    Q_OBJECT

private slots:
    void linesBecomeCurves_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("curves");
        const auto row = [](const char* name, const QByteArray& text, const QString& curves) {
            QTest::newRow(name) << text << curves;
        };
        row("an epoch and a step that starts again",
            "Epoch [1/2], Step [100/250], Loss: 0.9\nEpoch [1/2], Step [200/250], Loss: 0.8\n"
            "Epoch [2/2], Step [100/250], Loss: 0.7\n",
            "Loss 100:0.9 200:0.8 350:0.7; epoch 100:1 200:1 350:2");
        row("PyTorch's MNIST example",
            "Train Epoch: 1 [0/600 (0%)]\tLoss: 2.3\nTrain Epoch: 1 [320/600 (53%)]\tLoss: 1.5\n"
            "Train Epoch: 2 [0/600 (0%)]\tLoss: 1.1\n",
            "Loss 0:2.3 320:1.5 600:1.1; epoch 0:1 320:1 600:2");
        row("PyTorch's ImageNet example",
            "Epoch: [0][ 1/20]\tTime  1.5 ( 1.5)\tLoss 7.0e+00 (7.0e+00)\tAcc@1   0.39 (  0.39)\n"
            "Epoch: [0][11/20]\tTime  0.5 ( 1.0)\tLoss 6.0e+00 (6.5e+00)\tAcc@1   1.00 (  0.70)\n"
            "Epoch: [1][ 1/20]\tTime  0.25 ( 0.25)\tLoss 5.0e+00 (5.0e+00)\tAcc@1   2.00 (  2.00)\n",
            "Acc@1 1:0.39 11:1 21:2; Loss 1:7 11:6 21:5; Time 1:1.5 11:0.5 21:0.25; epoch 1:0 11:0 21:1");
        row("a phase before the epoch",
            "Train Epoch 1 loss 0.5\nVal Epoch 1 loss 0.6\nTrain Epoch 2 loss 0.4\nVal Epoch 2 loss 0.55\n",
            "Val loss 1:0.6 2:0.55; loss 1:0.5 2:0.4");
        row("a phase after the epoch",
            "epoch 1 train: loss=0.5\nepoch 1 val: loss=0.6\nepoch 2 train: loss=-inf\n",
            "loss 1:0.5 2:-inf; val loss 1:0.6");
        row("two phases in a line",
            "Epoch 1: train loss 3, acc 0.1 | val loss 4, acc 0.2\nEpoch 2: train loss 2, acc 0.3 | val loss "
            "3, acc 0.4\n"
            "Epoch 3: train loss 1, acc 0.5 | val loss 2, acc 0.6\n",
            "acc 1:0.1 2:0.3 3:0.5; train loss 1:3 2:2 3:1; val acc 1:0.2 2:0.4 3:0.6; val loss 1:4 2:3 3:2");
        row("one name by epoch and by iteration", "iter 10: loss 3\niter 20: loss 2\nepoch 1: loss 2.5\n",
            "loss 10:3 20:2; loss (by epoch) 1:2.5");
        row("sentences, clocks and boxes",
            "[12:00:01] step 1 loss: tensor(0.5, device='cuda:0') eta: 0:10:22\n"
            "Epoch 1: val_loss improved from 0.9 to 0.5, saving model\n"
            "[12:00:02] step 2 loss: tensor(0.25, device='cuda:0') eta: 0:10:21\n[12:00:03] STEP 1,000 loss: "
            "0.125\n",
            "loss 1:0.5 2:0.25 1000:0.125");
        row("Lightning's bar",
            "Epoch 0:  50%|#####     | 1/2 [00:01<00:01,  1.0it/s, v_num=0, loss=0.9]\r"
            "Epoch 0: 100%|##########| 2/2 [00:02<00:00,  1.0it/s, v_num=0, loss=0.8]\r"
            "Epoch 0: 100%|##########| 2/2 [00:02<00:00,  1.0it/s, v_num=0, loss=0.8]\r"
            "Epoch 1:  50%|#####     | 1/2 [00:01<00:01,  1.0it/s, v_num=0, loss=0.7]\r",
            "epoch 1:0 2:0 3:1; loss 1:0.9 2:0.8 3:0.7");
        row("Keras 2's bar, and an evaluation of as many batches",
            "Epoch 1/2\n1/2 [=>..] - ETA: 0s - loss: 0.9\b\b\r2/2 [====] - 1s 5ms/step - loss: 0.8 - "
            "val_loss: 0.7\n"
            "Epoch 2/2\n2/2 [====] - 1s 5ms/step - loss: 0.6 - val_loss: 0.5\n2/2 [====] - 0s 1ms/step - "
            "loss: 0.1\n",
            "loss 0:0.8 1:0.6; val_loss 0:0.7 1:0.5");
        row("MMEngine",
            "mmengine - INFO - Epoch(train) [1][2/2]  loss: 0.9\nmmengine - INFO - Epoch(train) [2][2/2]  "
            "loss: 0.8\n"
            "mmengine - INFO - Epoch(val) [2][5/5]  accuracy/top1: 70\n",
            "epoch 2:1 4:2 4:2; loss 2:0.9 4:0.8; val accuracy/top1 4:70");
        row("metrics below their epoch",
            "Epoch 0/1\n-----\ntrain Loss: 0.9 Acc: 0.5\nval Loss: 0.8 Acc: 0.6\nEpoch 1/1\ntrain Loss: 0.7 "
            "Acc: 0.7\n",
            "Acc 0:0.5 1:0.7; train Loss 0:0.9 1:0.7; val Acc 0:0.6; val Loss 0:0.8");
        row("the same behind a logger's prefix",
            "17:05:58:INFO: Epoch 1/2\n17:06:07:INFO: - Train metrics: loss: 1.5\n17:06:08:INFO: - Eval "
            "metrics: loss: 2.5\n"
            "17:06:09:INFO: Epoch 2/2\n17:06:17:INFO: - Train metrics: loss: 1.25\n",
            "Eval loss 1:2.5; loss 1:1.5 2:1.25");
        row("Keras with verbose=2",
            "Epoch 1/2\n - 3s - loss: 0.8\nEpoch 2/2\n10/10 - 1s - 9ms/step - loss: nan\n",
            "loss 0:0.8 1:nan");
        row("Keras on data of unknown length",
            "Epoch 1/2\n      3/Unknown 1s 2ms/step - loss: 0.9\r4/4 ---- 1s 2ms/step - loss: 0.8\nEpoch "
            "2/2\n4/4 ---- 1s 2ms/step - loss: 0.7\n",
            "loss 0:0.8 1:0.7");
        row("Trainer with no bar",
            "{'loss': 0.9, 'epoch': 0.5}\n{'loss': 0.8, 'epoch': 1.0}\n{'eval_loss': 0.7, 'epoch': 1.0}\n",
            "epoch 0:0.5 1:1 2:1; eval_loss 2:0.7; loss 0:0.9 1:0.8");
        row("Trainer after other bars",
            "Map: 100%|##| 9/9 [00:00<00:00]\n  0%|  | 0/30 [00:00<?]\r{'loss': 0.9}\n 33%|# | 10/30 "
            "[00:01<00:02]\r"
            "{'loss': 0.8}\n 67%|# | 20/30 [00:02<00:01]\r{'loss': 0.7}\n100%|##| 30/30 [00:03<00:00]\n",
            "loss 10:0.9 20:0.8 30:0.7");
    }

    void linesBecomeCurves()
    {
        QFETCH(QByteArray, text);
        const Scratch scratch;
        for (const QByteArray& saved : {text, QByteArray("Model(\n  (fc): Linear(in=3)\n)\n").repeated(300)
                                                  + text.replace("\n", "\r\n")}) {
            scratch.write("slurm-1.out", saved);
            const SourcePointer source = opened(scratch.path());
            QCOMPARE(source->runs.size(), 1U);
            QTEST(curvesOf(*source->runs.front()) + messagesOf(source->problems), "curves");
        }
    }

    void rowsThatCameApartFromTheirBarGetNoFalseSteps()
    {
        const Scratch scratch;
        const SourcePointer source = opened(
            scratch.write("nohup.out", "  0%|  | 0/30 [00:00<?]\r100%|##| 30/30 [00:03<00:00]\n{'loss': "
                                       "0.9}\n{'loss': 0.8}\n{'loss': 0.7}\n"));
        QCOMPARE(curvesOf(*source->runs.at(0)), "loss 0:0.9 1:0.8 2:0.7");
        VERIFY_CONTAINS(messagesOf(source->problems), "python -u");
    }

    void aLogIsFollowedFromBeforeItsFirstMetric()
    {
        const Scratch scratch;
        scratch.write("train.log", "loading\n");
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(reader.refresh({})->passedOver.at(0).reason, "no steps with metrics were found in it");
        scratch.append("train.log", "step 1 loss 3\nstep 2 loss 2\nstep 3 loss 1\n");
        QCOMPARE(curvesOf(*reader.refresh({})->runs.at(0)), "loss 1:3 2:2 3:1");
        scratch.append("train.log", "step 4 loss 0.5\n");
        QCOMPARE(curvesOf(*reader.refresh({})->runs.at(0)), "loss 1:3 2:2 3:1 4:0.5");
    }

    void itGivesWayToABetterLogAndSaysSo()
    {
        const Scratch scratch;
        scratch.write("nohup.out", "step 1 loss 3\nstep 2 loss 2\nstep 3 loss 1\n");
        scratch.write("out/metrics.csv", "step,loss\n1,3\n");
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), "out()");
        QCOMPARE(source->passedOver.at(0).path, scratch.path("nohup.out"));
    }

    void openedByItselfItAlsoGivesItsTensors()
    {
        const Scratch scratch;
        const SourcePointer source =
            opened(scratch.write("a.log", "step 1 loss 3\ntensor([1., 2.])\nstep 2 loss 2\n"));
        QCOMPARE(curvesOf(*source->runs.at(0)), "loss 1:3 2:2");
        QCOMPARE(described(*source->runs[0]->parts.at(0).checkpoints.front().catalog()), "float64 [2] 1 2");
    }
};

TENSORSCOPE_SUITE(ConsoleLogTest);

} // namespace tensorscope::testing

#include "ConsoleLogTest.moc"
