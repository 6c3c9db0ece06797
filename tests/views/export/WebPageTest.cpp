#include "app/files/WorkspaceFile.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/SvgTexts.h"

#include <QDir>
#include <QFileDialog>
#include <QLineEdit>

namespace tensorscope::testing {

class WebPageTest : public QObject {
    Q_OBJECT

    static constexpr auto runName = "=<b>a&amp;, \"b\" __c__ %1";
    static constexpr auto tagName = "<script>alert(1)<img src=x>";

    static QString writeMarkupWorkspace(const Scratch& scratch)
    {
        for (const QString run : {runName, "plain"})
            scratch.write("logs/" + run + "/metrics.csv", QByteArray("step,") + tagName + "\n0,2\n1,0.25\n");
        Workspace workspace{.specs = {{"curves", {{"tab", {"runs"}}}}}};
        workspace.openSource(scratch.path("logs"));
        writeWorkspace(scratch.path("<i>.tscope"), workspace, {});
        return scratch.path("<i>.tscope");
    }

private slots:
    void namesStayTextAndNothingIsLoaded()
    {
        const Scratch scratch;
        const CommandResult result =
            command({"export", writeMarkupWorkspace(scratch), "-o", scratch.path("page.html")});
        QCOMPARE(result.err, "");
        const QByteArray page = contentsOf(scratch.path("page.html"));
        QCOMPARE(elementTexts(page, "h1"), {"<i>"});
        QVERIFY(elementTexts(page, "h3").contains(tagName));
        QVERIFY2(elementTexts(page, "td").contains(runName), qPrintable(elementTexts(page, "td").join('|')));
        QVERIFY(elementTexts(page, "td").contains("0.25"));
        QVERIFY(elementTexts(page, "text").contains(runName));
        for (const char* markup : {"<script", "<img", "<b>", "<link", "url(http"})
            QVERIFY2(!page.contains(markup), markup);
        QVERIFY2(!page.contains(scratch.path().toUtf8()), "it gives no path away");
    }

    void aFolderGetsThePageWithEveryFigureAndTable()
    {
        const Scratch scratch;
        const CommandResult result =
            command({"export", fixture("workspaces/version-1.tscope"), "-o", scratch.path()});
        QCOMPARE(result.status, Done);
        const QByteArray page = contentsOf(scratch.path("index.html"));
        QCOMPARE(page.count("<svg"), QDir(scratch.path()).entryList({"*.png"}).size());
        QVERIFY(elementTexts(page, "th").contains("parameters"));
        QCOMPARE(page.count("href=\""), page.count("href=\"#") + page.count("href=\"data:"));
    }

    void theWindowWritesTheSamePage()
    {
        const Scratch scratch;
        const QString workspace = writeMarkupWorkspace(scratch);
        command({"export", workspace, "-o", scratch.path("command.html")});
        Driver driver({workspace});
        driver.window.exportWebPage();
        auto* name = driver.find<QFileDialog>().findChild<QLineEdit*>("fileNameEdit");
        name->setText(scratch.path("<i>.html"));
        QTest::keyClick(name, Qt::Key_Return);
        driver.settle();
        QVERIFY(contentsOf(scratch.path("<i>.html")) == contentsOf(scratch.path("command.html")));
    }
};

TENSORSCOPE_SUITE(WebPageTest);

} // namespace tensorscope::testing

#include "WebPageTest.moc"
