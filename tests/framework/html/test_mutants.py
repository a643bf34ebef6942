"""Mutation reports, as `cuterion report` reads them."""

from result_files import ReportTest, case, mutant, mutation_report, results


class Mutants(ReportTest):
    def test_the_score_follows_the_cases_and_leaves_out_excuses(self):
        mutants = [mutant(1, "Timeout"), mutant(2, "Survived"), mutant(3, "Ignored")]
        self.assertEqual(
            self.report(results([case("a/b")]), mutation_report(mutants), mutation_report(mutants)),
            (0, "page.html: 1 passed, 0 failed, 0 skipped; 1 of 2 mutants killed\n"),
        )

    def test_reports_of_two_versions_of_a_source_are_not_joined(self):
        self.assertEqual(
            self.report(mutation_report([]), mutation_report([], "edited\n")),
            (2, "1.json: its k.cu is not the one in an earlier report\n"),
        )

    def test_a_malformed_report_is_named(self):
        for document, cause in [
            ({"schemaVersion": "2"}, "needs 'files'"),
            ({"schemaVersion": "2", "files": []}, "not a mutation report"),
            (mutation_report([mutant(1, "Asleep")]), '"status" must be one of'),
            (mutation_report([mutant("1", "Killed")]), '"line" must be a number'),
            (mutation_report([mutant(1, "Killed", id=[])]), "is no string"),
        ]:
            status, output = self.report(document)
            self.assertEqual(status, 2)
            self.assertRegex(output, f"^0.json: .*{cause}")
