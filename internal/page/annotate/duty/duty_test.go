package duty

import "testing"

func TestTheActorIsWhoeverTheMainClauseBinds(t *testing.T) {
	for text, want := range map[string]string{
		"1. Member States shall ensure that obliged entities keep records.":                "Member States authority",
		"(2) Where a bank, an insurer or a broker fails, the competent authority may act.": "competent authority authority",

		"A payment insti-\ntution that serves banks, funds or courts must not lend.": "payment insti- tution firm",
		"6.2 Subject to paragraph 3, the compliance officer is required to report.":  "compliance officer firm",
		"The policy must be approved by the board of directors.":                     "board of directors firm",
		"A person who lies commits an offence.":                                      "person ",
		"The central bank should publish it.":                                        "central bank authority",
		"The Bank of Zambia may revoke a licence.":                                   "Bank of Zambia authority",
		"The Bank of America must reply.":                                            "Bank of America firm",
		"PSPs are expected to test their systems.":                                   "PSPs firm",
		"The Authority expects firms to train their staff.":                          "firms firm",
		"The report shall be short. Each insurer should sign it.":                    "insurer firm",
		"SYSC 7.1.5 R A bank holding company may apply to the court.":                "bank holding company firm",
		"If a creditor finds an error, it shall correct it.":                         "creditor firm",
		"If, within a month, the Commission objects it shall say so.":                "Commission authority",
		"It shall be sent by email by the Board of Directors.":                       "Board of Directors firm",
		"A covered entity must train its staff.":                                     "covered entity firm",
		"All agents, brokers, and traders should comply.":                            "agents, brokers, and traders firm",
		"A police officer: (a) may enter, and (b) may search.":                       "police officer authority",
		"A ﬁrm must reply.":                                                          "ﬁrm firm",
		"Each Responsible Entity shall keep a plan.":                                 "Responsible Entity firm",
		"A valuer shall keep a record.":                                              "valuer firm",
		"The Help Desk shall notify each user.":                                      "Help Desk ",
		"An employee is entitled to terminate the contract.":                         "employee individual",
		"This means that brokers must keep records.":                                 "brokers firm",
		"It is unlawful for a lender to hide a fee.":                                 "lender firm",
		"Responsibility for the plan rests with the insurer.":                        "insurer firm",
		"In case of doubt firms should ask.":                                         "firms firm",
		"An insurer may wish to seek advice.":                                        "insurer firm",
		"Banks/DFIs shall apply these limits.":                                       "Banks/DFIs firm",
		"The owner or operator must keep a log.":                                     "owner or operator firm",
		"Obliged entities12 shall report.":                                           "Obliged entities firm",
		"The FTO shall keep a register.":                                             "FTO firm",
		"The Board shall approve the risk appetite.":                                 "Board firm",
		"The Board may impose a penalty.":                                            "Board authority",
		"A public entity shall reply.":                                               "public entity authority",
		"The driver may be fined, and the court may ban him.":                        "driver individual",
		"None of the directors shall vote.":                                          "directors firm",
		"Neither the bank nor its agent shall charge a fee.":                         "bank nor its agent firm",
		"Insurers are at all times required to file.":                                "Insurers firm",
		"Insurers are under an obligation to file.":                                  "Insurers firm",
		"Insurers have been advised to file.":                                        "Insurers firm",
		"The insurer bears full responsibility for the plan.":                        "insurer firm",
		"The duties of the board include the plan.":                                  "board firm",
		"This is without prejudice to the duties of the board.":                      "",
		"It is incumbent upon the insurer to keep records.":                          "insurer firm",
		"It is advised that banks keep records.":                                     "banks firm",
		"While opening accounts financial institutions shall ask.":                   "financial institutions firm",
		"When a court requires a bank to act, the court must say why.":               "court authority",
		"The bank will rank the loans.":                                              "bank firm",
		"Banks will face new risks.":                                                 "",
		"It shall be reviewed at least once a year by the board.":                    "board firm",
		"Internal audit must test the plan.":                                         "Internal audit firm",
		"The IT steering committee must meet.":                                       "IT steering committee firm",
		"The Head of Compliance shall report.":                                       "Head of Compliance firm",
		"A consumer reporting agency shall reply.":                                   "consumer reporting agency firm",
		"The holder of a ferry licence must pay.":                                    "holder of a ferry licence firm",
		"The Board must see that the plan is tested.":                                "Board firm",
		"The Bank reserves the right to refuse.":                                     "Bank authority",
		"The Bank shall screen its customers.":                                       "Bank firm",
		"Bank Indonesia may impose a fine.":                                          "Bank Indonesia authority",
		"The VFC may charge a fee. Other VFCs may not.":                              "VFC firm",
		"We expect insurers to test it.":                                             "insurers firm",
		"Only a bank that has a licence may lend.":                                   "bank firm",
		"In no event shall a lender hide a fee.":                                     "lender firm",
		"We recommend that insurers test it.":                                        "insurers firm",
		"Before a firm sails, it must tell the port.":                                "firm firm",
		"A Ferry Provider already sailing shall register.":                           "Ferry Provider firm",
		"FOs opting to sail shall keep a log.":                                       "FOs firm",
		"The Ministry of Ships and Ferries shall reply.":                             "Ministry of Ships and Ferries authority",
		"If the Secretary of State objects, she shall say so.":                       "Secretary of State authority",
		"The Ferry Desk shall maintain a list.":                                      "Ferry Desk ",
		"The Ferry Policy shall maintain a balance.":                                 "",
		"The 14 lender must reply.":                                                  "lender firm",
		"The form shall be signed in such a way as the Authority may specify.":       "",
		"This part lists the shares that banks may hold.":                            "",
		"This part does not require a bank to reply.":                                "",
		"The owner may also be the master.":                                          "",
		"Brokers are not to be regarded as banks.":                                   "",
		"Power is conferred on the Commission to adopt the form.":                    "Commission authority",
		"An employee is entitled to leave.":                                          "",
		"The customer shall be informed.":                                            "",
		"Records shall be kept in the country.":                                      "",
		"The notice must state the fee.":                                             "",
		"The BCMS should include a plan.":                                            "",
		"“agent” means a person whom a firm may appoint.":                            "",
		"Article 2 is replaced by the following: ‘A bank shall pay.’":                "",
		"": "",
	} {
		got := ""
		if actor := Actor([]rune(text)); actor != nil {
			got = actor.Text + " " + actor.Type
		}
		if got != want {
			t.Errorf("Actor(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzTheActorLiesInTheText(f *testing.F) {
	seeds := []string{"shall", "the and or must", "by be by", ". Bank of may", "İ expects", "a firm and must be told by"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		runes := []rune(text)
		if a := Actor(runes); a != nil && (a.Start >= a.End || a.End > len(runes)) {
			t.Errorf("Actor(%q) = %+v, want a span in the text", text, a)
		}
	})
}
