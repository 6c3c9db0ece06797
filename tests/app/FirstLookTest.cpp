#include "app/tree/SourceTreeModel.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"

#include <QTableView>
#include <QTreeView>

namespace tensorscope::testing {

/// What the tree, the legends and the comparison call things.
class FirstLookTest : public QObject {
    Q_OBJECT

    static QByteArray modelOf(const QStringList& names)
    {
        QByteArrayList entries;
        for (const QString& name : names) {
            entries << QString(R"("%1":{"dtype":"U8","shape":[1],"data_offsets":[%2,%3]})")
                           .arg(name)
                           .arg(entries.size())
                           .arg(entries.size() + 1)
                           .toUtf8();
        }
        return safetensorsFile('{' + entries.join(',') + '}', QByteArray(names.size(), '\1'));
    }

    static QByteArray transformer(int layers)
    {
        QStringList names{"lm_head.weight"};
        for (int layer = 0; layer < layers; ++layer) {
            for (const char* name : {"attn.k.weight", "attn.q.weight", "mlp/up.bias", "mlp/up.weight"})
                names << QString("model.layers.%1.%2").arg(layer).arg(name);
        }
        return modelOf(names);
    }

    /// The rows in view, with those of an open one in brackets.
    static QString outlineOf(const QTreeView& tree, const QModelIndex& parent)
    {
        QStringList rows;
        for (int row = 0; row < tree.model()->rowCount(parent); ++row) {
            const QModelIndex index = tree.model()->index(row, 0, parent);
            rows << index.data().toString()
                        + (tree.isExpanded(index) ? '(' + outlineOf(tree, index) + ')' : QString());
        }
        return rows.join(' ');
    }

    static QStringList writeSweep(const Scratch& scratch)
    {
        QStringList names;
        for (const char* rate : {"1e-3", "3e-4", "1e-4"}) {
            for (const char* seed : {"1", "2", "3"}) {
                names << QString("resnet50_imagenet_augmented_lr%1_bs64_seed%2_cosine_warmup_restarts_ema")
                             .arg(rate, seed);
                scratch.write("logs/" + names.back() + "/events.out.tfevents.1.host",
                              events::fileHeader() + events::scalar("loss", 0, 2)
                                  + events::scalar("loss", 1, 1));
            }
        }
        return names;
    }

    /// How many different pictures the names of those rows make, without their colours at the left.
    static qsizetype distinctLooks(QAbstractItemView& view, const QModelIndex& parent)
    {
        QList<QImage> looks;
        for (int row = 0; row < view.model()->rowCount(parent); ++row) {
            const QModelIndex index = view.model()->index(row, 0, parent);
            view.scrollTo(index);
            const QImage look = view.viewport()->grab(view.visualRect(index).adjusted(22, 0, 0, 0)).toImage();
            if (!looks.contains(look))
                looks << look;
        }
        return looks.size();
    }

private slots:
    void tensorsAreNestedByScopeWithChainsJoined()
    {
        const Scratch scratch;
        Driver driver({scratch.write("m.safetensors", transformer(2))});
        auto& tree = driver.find<QTreeView>("Sources");
        QCOMPARE(outlineOf(tree, {}), "m.safetensors(lm_head.weight model.layers)");
        for (const char* scope : {"model.layers", "0", "mlp/up"})
            driver.clickRow(tree, scope, true);
        QCOMPARE(outlineOf(tree, {}),
                 "m.safetensors(lm_head.weight model.layers(0(attn mlp/up(bias weight)) 1))");
        driver.clickRow(tree, "bias");
        QCOMPARE(driver.find<HeatmapPane>().scene()->title, "model.layers.0.mlp/up.bias");
    }

    void oddNamesKeepTheirRows()
    {
        const Scratch scratch;
        Driver driver(
            {scratch.write("m.safetensors", modelOf({"/a/b", "/a/c", "w", "w.", "w..", "w.x", "w/y"}))});
        driver.type("Filter runs, tags and tensors", "*");
        QCOMPARE(outlineOf(driver.find<QTreeView>("Sources"), {}), "m.safetensors(/a(b c) w w. w(. x y))");
    }

    void theFilterOpensTheScopesOfAFewMatches()
    {
        const Scratch scratch;
        Driver driver({scratch.write("m.safetensors", transformer(1500))});
        driver.type("Filter runs, tags and tensors", "layers.1499. weight");
        QCOMPARE(outlineOf(driver.find<QTreeView>("Sources"), {}),
                 "m.safetensors(model.layers.1499(attn(k.weight q.weight) mlp/up.weight))");
    }

    void aTensorThatIsFoundHasItsScopesOpened()
    {
        const Scratch scratch;
        Driver driver({scratch.write("m.safetensors", transformer(3))});
        driver.press(Qt::Key_K, Qt::ControlModifier);
        driver.type("Find a run, tag, tensor or command", "1.attn.q");
        const auto& tree = driver.find<QTreeView>("Sources");
        QCOMPARE(outlineOf(tree, {}),
                 "m.safetensors(lm_head.weight model.layers(0 1(attn(k.weight q.weight) mlp/up) 2))");
        QCOMPARE(tree.currentIndex().data().toString(), "q.weight");
    }

    void aSweepsRunsLookDifferentInTheTreeAndTheTables()
    {
        const Scratch scratch;
        const qsizetype count = writeSweep(scratch).size();
        Driver driver({scratch.path("logs")});
        auto& tree = driver.find<QTreeView>("Sources");
        QCOMPARE(distinctLooks(tree, tree.model()->index(0, 0)), count);
        driver.window.resize(900, 720);
        driver.clickTab("Runs");
        QCOMPARE(distinctLooks(driver.find<QTableView>("Values at the cursor"), {}), count);
        auto& runs = driver.find<QTableView>("Table of runs");
        runs.setAlternatingRowColors(false);
        QCOMPARE(distinctLooks(runs, {}), count);
    }

    void aSweepsRunsLookDifferentInAnExportedLegend()
    {
        const Scratch scratch;
        writeSweep(scratch);
        const QString figure = scratch.path("loss.svg");
        QCOMPARE(command({"plot", scratch.path("logs"), "--size=420x300", "-o", figure}).status, Done);
        const QString text = QString::fromUtf8(contentsOf(figure));
        for (const char* rate : {"1e-3", "3e-4", "1e-4"}) {
            for (const char* seed : {"1", "2", "3"})
                VERIFY_CONTAINS(text, QRegularExpression(QString("lr%1[^<]*seed%2").arg(rate, seed)));
        }
    }

    void sidesOfOneNameAreToldApartByTheirFolders()
    {
        const Scratch scratch;
        const QStringList paths{scratch.write("base/final/model.safetensors", smallModel("w", "\1\2")),
                                scratch.write("tuned/final/model.safetensors", smallModel("w", "\1\3"))};
        VERIFY_CONTAINS(command(QStringList{"diff"} + paths).out,
                        "A: base/final/model.safetensors\nB: tuned/final/model.safetensors\n");
        VERIFY_CONTAINS(command({"diff", scratch.path("base/final"), scratch.path("tuned/final")}).out,
                        "A: base/final/model.safetensors\nB: tuned/final/model.safetensors\n");

        const Driver driver(paths);
        QCOMPARE(driver.find<QComboBox>("Side A").currentText(), "base/final/model.safetensors");
        QCOMPARE(driver.find<HeatmapPane>("B").scene()->note, "tuned/final/model.safetensors");
        QCOMPARE(outlineOf(driver.find<QTreeView>("Sources"), {}),
                 "base/final/model.safetensors(w) tuned/final/model.safetensors(w)");
    }
};

TENSORSCOPE_SUITE(FirstLookTest);

} // namespace tensorscope::testing

#include "FirstLookTest.moc"
