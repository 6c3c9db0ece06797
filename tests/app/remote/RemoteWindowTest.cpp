#include "Servers.h"
#include "app/dialogs/LoginPrompt.h"
#include "app/window/Documents.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QClipboard>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QPushButton>

namespace tensorscope::testing {

class RemoteWindowTest : public QObject {
    Q_OBJECT

    Servers m_servers;
    const QString m_log = writeFile(m_servers.home("runs/exp1/metrics.csv"), "step,loss\n1,4\n2,3\n");

    static QString curvesIn(const Driver& driver)
    {
        const auto runs = driver.bench.store.snapshot().runs();
        return runs.empty() ? QString() : curvesOf(*runs.front().run);
    }

private slots:
    void aWorkspaceFromSomeoneElseAsksOnce()
    {
        const Scratch scratch;
        const QString path = scratch.write(
            "theirs.tscope", "{\"format\": \"tensorscope-workspace\", \"version\": 2, \"sources\": "
                             "[{\"name\": \"exp1\", \"path\": \"ssh://cluster/~/runs/exp1\"}]}");
        VERIFY_CONTAINS(command({"export", path, "-o", scratch.path("out")}).err,
                        "ssh://cluster, and you did not save it yourself");
        Driver driver({path});
        const auto answer = [&](QMessageBox::StandardButton button) {
            QTest::mouseClick(driver.find<QMessageBox>().button(button), Qt::LeftButton);
            driver.settle();
        };
        VERIFY_CONTAINS(driver.find<QMessageBox>().text(), "ssh://cluster");
        answer(QMessageBox::Cancel);
        QVERIFY(driver.workspace().sources.empty());
        QCOMPARE(m_servers.tell("report")["connections"].toInt(), 0);

        driver.drop(path);
        answer(QMessageBox::Yes);
        QCOMPARE(curvesIn(driver), "loss 1:4 2:3");
        QCOMPARE(curvesIn(Driver({path})), "loss 1:4 2:3");
        QCOMPARE(command({"export", path, "-o", scratch.path("out")}).status, Done);
        scratch.write("theirs.tscope", contentsOf(path).replace("runs/exp1", "runs"));
        QCOMPARE(command({"export", path, "-o", scratch.path("out")}).status, Failed);
        QCOMPARE(command({"export", path, "-o", scratch.path("out"), "--connect"}).status, Done);
    }

    void theConfigsHostsCanBeBrowsed()
    {
        Driver driver;
        driver.press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        auto& places = driver.find<QListView>("Places");
        driver.clickRow(places, "cluster:", true);
        driver.clickRow(places, "runs/", true);
        driver.clickRow(places, "exp1/");
        driver.click("Open");
        QCOMPARE(curvesIn(driver), "loss 1:4 2:3");
        QCOMPARE(driver.workspace().sources.at(0).path,
                 "ssh://cluster" + realPath(m_servers.home("runs/exp1")));
    }

    void aSignedQueryIsInNothingThatIsKept()
    {
        const QString url = m_servers.url("signed/runs/exp1/metrics.csv");
        Driver driver({url + "?Signature=a%2Fsecret&Expires=9"});
        QCOMPARE(curvesIn(driver), "loss 1:4 2:3");
        const Scratch scratch;
        driver.window.documents().saveTo(scratch.path("mine.tscope"));
        driver.settle();
        driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        for (const QString& kept :
             {QString(contentsOf(scratch.path("mine.tscope"))), QApplication::clipboard()->text(),
              driver.bench.preferences.recent.join(' ')}) {
            VERIFY_CONTAINS(kept, url);
            QVERIFY(!kept.contains("secret"));
        }
        QCOMPARE(command({"export", scratch.path("mine.tscope"), "-o", scratch.path("out")}).status, Done);
    }

    void aLostConnectionIsSaidAndMendsItself()
    {
        const QString log = writeFile(m_servers.home("live/metrics.csv"), "step,loss\n1,4\n");
        const Driver driver({"cluster:live"});
        m_servers.tell("cut");
        appendToFile(log, "2,3\n");
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("ssh could not connect"), 30'000);
        QCOMPARE(curvesIn(driver), "loss 1:4");
        m_servers.tell("open");
        QTRY_COMPARE_WITH_TIMEOUT(curvesIn(driver), "loss 1:4 2:3", 60'000);
        QVERIFY(!driver.visibleText().contains("connect"));
    }

    /// Had the window waited for the server, the connection would have been given up meanwhile.
    void closingDoesNotWaitForASilentServer()
    {
        {
            Driver driver({"cluster:runs", m_servers.url("plain/runs/exp1/metrics.csv")});
            m_servers.tell("frozen");
            driver.window.documents().reload();
            QTest::qWait(300);
            QVERIFY(driver.bench.activity.isBusy());
        }
        const QJsonValue connections = m_servers.tell("open")["connections"];
        QCOMPARE(command({"ls", "cluster:runs"}).status, Done);
        QCOMPARE(m_servers.tell("report")["connections"], connections);
    }

    void aPasswordIsHiddenAndAHostKeyIsNotAcceptedByReturn()
    {
        LoginPrompt password("me@cluster's password: ", {});
        password.show();
        auto* const box = password.findChild<QLineEdit*>();
        QTest::keyClicks(box, "hunter2");
        QVERIFY(!box->displayText().contains("hunter2"));
        QTest::keyClick(box, Qt::Key_Return);
        QCOMPARE(password.result(), QDialog::Accepted);
        QCOMPARE(password.answer(), "hunter2");

        LoginPrompt key("Are you sure you want to continue connecting (yes/no/[fingerprint])? ", {});
        key.show();
        QTest::keyClick(&key, Qt::Key_Return);
        QVERIFY(!key.isVisible() && key.result() == QDialog::Rejected);
    }
};

TENSORSCOPE_SUITE(RemoteWindowTest);

} // namespace tensorscope::testing

#include "RemoteWindowTest.moc"
