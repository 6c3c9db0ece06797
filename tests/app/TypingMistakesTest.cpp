#include "app/dialogs/FindDialog.h"
#include "app/dialogs/RawDialog.h"
#include "model/curves/CurveSpec.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/common/Banner.h"
#include "views/export/ExportDialog.h"

#include <QLineEdit>
#include <QPointer>

namespace tensorscope::testing {

/// A complaint makes its panel lay itself out again, which is what `./dev memcheck` must see in every one.
class TypingMistakesTest : public QObject {
    Q_OBJECT

    static int complaintsIn(const QWidget& parent)
    {
        return int(std::ranges::count_if(parent.findChildren<QWidget*>(), [](QWidget* widget) {
            return dynamic_cast<Banner*>(widget) && widget->isVisible()
                && dynamic_cast<OptionsPanel*>(widget->parent());
        }));
    }

    static void enter(Driver& driver, QLineEdit& box, const QString& text)
    {
        box.setFocus();
        box.selectAll();
        QTest::keyClick(&box, Qt::Key_Delete);
        QTest::keyClicks(&box, text);
        // Elsewhere, Return would close the dialog.
        if (!box.window()->isModal() || dynamic_cast<OptionsPanel*>(box.parent()))
            QTest::keyClick(&box, Qt::Key_Return);
        driver.settle();
    }

    /// Types a mistake into each box and takes it back. Gives the names of those that complained under
    /// themselves.
    QString complainingBoxes(Driver& driver, QWidget& parent)
    {
        QList<QPointer<QLineEdit>> boxes;
        for (QLineEdit* box : parent.findChildren<QLineEdit*>())
            boxes << box;
        QStringList names;
        for (const QPointer<QLineEdit>& box : std::as_const(boxes)) {
            if (box && box->isReadOnly())
                continue;
            if (box)
                m_seen << box->accessibleName();
            if (!box || !box->isVisible() || !box->isEnabled())
                continue;
            m_typedIn << box->accessibleName();
            const QString text = box->text();
            const Workspace before = driver.workspace();
            enter(driver, *box, "*(");
            if (complaintsIn(parent) > 0)
                names << box->accessibleName() + (driver.workspace() == before ? "" : " (but took it)");
            if (box)
                enter(driver, *box, text);
            if (complaintsIn(parent) > 0)
                names << "(still complains)";
        }
        return names.join(", ");
    }

    QSet<QString> m_seen;
    QSet<QString> m_typedIn;

private slots:
    void everyPageSurvivesThem_data()
    {
        QTest::addColumn<QStringList>("tabs");
        QTest::addColumn<QString>("complaining");
        QTest::newRow("curves") << QStringList{"Curves"} << "Group by";
        QTest::newRow("runs") << QStringList{"Curves", "Runs"} << "Decimals, Where, Group by";
        QTest::newRow("tensor") << QStringList{"Tensor"} << "Slice, Limits";
        QTest::newRow("layers") << QStringList{"Layers"} << "";
        QTest::newRow("density") << QStringList{"Density"}
                                 << "Unit, Crosshair, Threshold, Resolution, Opacity, x, y, z, Range";
        QTest::newRow("compare") << QStringList{"Compare"} << "Rename, rtol, atol, Range, Clip %";
        QTest::newRow("drift") << QStringList{"Compare", "Drift"} << "";
        QTest::newRow("NeRFs") << QStringList{"Compare", "NeRFs"} << "Threshold, Bounds";
    }

    void everyPageSurvivesThem()
    {
        QFETCH(QStringList, tabs);
        Driver driver({demoPath()});
        driver.bench.session.edit([](Workspace& workspace) {
            workspace.specs["density"] = {{"resolution", {"8"}}, {"layer", {"1"}}, {"volume", {"true"}}};
        });
        for (const QString& tab : std::as_const(tabs))
            driver.clickTab(tab);
        QTEST(complainingBoxes(driver, driver.window), "complaining");
    }

    void aComplaintNamesTheBoxAndNotItsFlag()
    {
        Driver driver({demoPath()}, pageName::tensor);
        driver.type("Limits", "low");
        VERIFY_CONTAINS(driver.visibleText(), "Limits: ");
        QVERIFY(!driver.visibleText().contains("--range"));
    }

    void theBoxesOfAModelThatRunsSurviveThem()
    {
        Driver driver({fixture("workspaces/version-1-activations.tscope")});
        QCOMPARE(complainingBoxes(driver, driver.window), "Channel, Slice, Limits");
        driver.clickTab("Layers");
        QCOMPARE(complainingBoxes(driver, driver.window), "Channel");

        Driver language({fixture("language/manual")}, pageName::layers);
        language.type("Text", "A file");
        language.clickTab("Next Tokens");
        QCOMPARE(complainingBoxes(language, language.window), "How many");
    }

    void theBoxesOfAGraphAndOfManyAxesSurviveThem()
    {
        Driver graph({fixture("tensorflow/ops")}, pageName::layers);
        graph.clickTab("Graph");
        QCOMPARE(complainingBoxes(graph, graph.window), "");
        Driver axes({fixture("runs/keras-blowup/conv2/step_250.npy")});
        QCOMPARE(complainingBoxes(axes, axes.window), "Slice, Limits");
    }

    void everyDialogSurvivesThem()
    {
        Driver driver({fixture("cases/dumps/npy-nan-inf/values.npy")});
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(complainingBoxes(driver, driver.find<ExportDialog>()), "Width, Height, DPI, Font size");
        driver.click("Cancel");

        driver.press(Qt::Key_K, Qt::ControlModifier);
        QCOMPARE(complainingBoxes(driver, driver.find<FindDialog>()), "");
        QTest::keyClick(&driver.find<FindDialog>(), Qt::Key_Escape);

        driver.drop(fixture("cases/dumps/raw-float32/output.bin"));
        driver.click("Read as Raw Dump…");
        QCOMPARE(complainingBoxes(driver, driver.find<RawDialog>()), "");
        enter(driver, driver.find<QLineEdit>("Shape"), "*");
        VERIFY_CONTAINS(driver.visibleText(), "This layout does not fit");
    }

    void theBoxesOfAChartsLabelsSurviveThem()
    {
        Driver driver({demoPath()});
        driver.bench.session.editSpec<CurveSpec>([](CurveSpec& spec) {
            spec.maximised = spec.combine(Card::of(SeriesKind::Scalar, "loss"), "psnr", true);
        });
        driver.settle();
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(complainingBoxes(driver, driver.find<ExportDialog>()),
                 "Width, Height, DPI, Font size, X limits, Y limits");
    }

    // A box that shows only in some state needs a test above that reaches it.
    void noBoxWasMissed() { QCOMPARE(QStringList((m_seen - m_typedIn).values()).join(", "), ""); }
};

TENSORSCOPE_SUITE(TypingMistakesTest);

} // namespace tensorscope::testing

#include "TypingMistakesTest.moc"
